-- The usual ways to write a name in the other alphabet, likeliest first. The rules are model-written.
-- The longest group of letters that has a rule is taken; ^ and $ stand for the ends of the word.
create or replace function memdb._transliterations(name text) returns text[]
language plpgsql immutable as $function$
declare
    _rest text := '^' || name || '$';
    _spellings text[] := '{""}';
    _choices text;
    _length integer;
begin
    while _rest <> '' loop
        for _tried in reverse 4 .. 1 loop
            _length := _tried;
            _choices := '{
                "^":"", "$":"",
                "а":"a", "б":"b", "в":"v|w", "г":"g", "д":"d", "е":"e", "ж":"zh|j", "з":"z|s", "и":"i|y", "й":"y|i",
                "к":"k|c", "л":"l", "м":"m", "н":"n", "о":"o", "п":"p", "р":"r", "с":"s", "т":"t|th", "у":"u|oo",
                "ф":"f|ph", "х":"kh|h", "ц":"ts|tz|c", "ч":"ch", "ш":"sh|sch", "щ":"shch|sch", "ъ":"", "ы":"y", "ь":"",
                "э":"e|a", "ю":"yu|iu|ju", "я":"ya|ia|ja", "^е":"e|ye", "^г":"g|h", "^у":"u|w", "ье":"ye|ie|e",
                "ья":"ya|ia", "ьи":"yi|i", "ае":"ae|aye", "кс":"x|ks", "дж":"j|g|dzh", "джон":"john|jon", "ий$":"y|i|iy|ii",
                "ый$":"y|yi|yy", "ия$":"ia|iya|ya", "др$":"dr|der", "к$":"k|ck",

                "a":"а", "b":"б", "c":"к|с|ц", "d":"д", "e":"е", "f":"ф", "g":"г", "h":"х|г|", "i":"и|й", "j":"дж|й|ж",
                "k":"к", "l":"л|ль", "m":"м", "n":"н", "o":"о", "p":"п", "q":"к", "r":"р", "s":"с|з", "t":"т", "u":"у",
                "v":"в", "w":"в|у", "x":"кс", "y":"ы|й|и", "z":"з", "^e":"е|э", "shch":"щ", "sch":"щ|ш", "zh":"ж", "kh":"х",
                "ts":"ц|тс", "tz":"ц", "ch":"ч|х|к", "sh":"ш", "ph":"ф", "th":"т", "ck":"к", "oo":"у", "ee":"ее|и",
                "yu":"ю|ью", "iu":"ю|иу", "ju":"ю|джу", "ya":"я|ья|ия", "ia":"ия|я|иа|ья", "ja":"я|дже|джа", "yo":"е|йо",
                "ye":"е|ье", "ie":"ие|ье|и", "iya":"ия", "ii$":"ий", "iy$":"ий", "yi$":"ый", "yy$":"ый", "y$":"ий|й|ый|и",
                "i$":"ий|и|й", "er$":"ер|р", "ff$":"в|фф"
            }'::jsonb ->> left(_rest, _length);
            exit when _choices is not null;
        end loop;
        if _choices is null then
            return '{}';
        elsif strpos(_choices, '|') = 0 and cardinality(_spellings) = 1 then
            _spellings[1] := _spellings[1] || _choices;
        elsif _choices <> '' then
            _spellings := array(
                select s.start || c.letters
                from unnest(_spellings) with ordinality s (start, n), string_to_table(_choices, '|') with ordinality c (letters, n)
                order by s.n * c.n, s.n limit 48
            );
        end if;
        _rest := substr(_rest, _length + 1);
    end loop;
    return _spellings;
end
$function$;
