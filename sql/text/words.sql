-- A query's words as typed, without the punctuation of the sentence around them.
create or replace function memdb._words(query text) returns text[]
language sql immutable as $$
    select array(
        select word
        from regexp_split_to_table(query, '\s+|' || memdb._unspaced_scripts()) token,
             regexp_replace(token, '^[("''“‘«`[]+|([''’]s)?[]).,;:!?"''”’»`？。，]*$', '', 'g') word
        where word <> ''
    )
$$;

-- What the parser would mangle: ct_eq, #517, 3/6, C++, v0.8.2, PR-517, getUserName, 1e5abc9, --force.
create or replace function memdb._is_identifier(word text) returns boolean
language sql immutable as $$
    select word ~ $pattern$(?x)
          [_/\\#@+<>=%] | \w[.:]+\w\w | \d[.:]\d | [a-zA-Z]-\d | \d-\d+- | ^--?[a-z]
        | ^[a-z]{2,}[A-Z][a-z] | ^(?=.*\d.*\d)(?=.*[a-zA-Z])(?!\d+(st|nd|rd|th)$)[a-zA-Z0-9]{6,}$
    $pattern$ and word ~ '[[:alnum:]]'
$$;

-- Words that make a question but would not be in its answer, beyond those in the stop lists.
create or replace function memdb._asking_words(normalized text) returns text
language sql immutable as $$
    select string_agg(m[1], ' ') from regexp_matches(normalized, $pattern$(?x) \m (
          как(?:ая|ое|ие|ую|ого|ому|ом|ими?|их|ов[аоы]?) | кем | кому? | кого | чему | чей | чь[яеию] | сколько
        | почему | откуда | котор\w+ | являе?\w+ | называ\w+ | зовут | звали | (?:рас|под)?скажи(?:те)? | напомни(?:те)?
        | произош(?:ел|л[аои]) | происходи(?:т|л[аои]?) | случил(?:ся|[аои]сь) | с?дела(?:л[аи]?|ю|ет|ем|ют|ешь)
        | сейчас | теперь | нынешн\w+ | текущ\w+ | раньше | ранее | прежде | прежн\w+ | предыдущ\w+
        | (?:вс)?помни(?:шь|те)? | знаешь | знаете | известно | упом[ия]н[ау]л[аи]? | (?:говори|сказа|рассказыва)л[аи]?
        | whose | many | much | would | could | might | likely | kinds? | tell | told | remind | please
        | happen(?:s|ed|ing)? | current(?:ly)? | nowadays | previous(?:ly)? | formerly
        | remember | recall | know | mention(?:s|ed)? | says? | said
    ) \M $pattern$, 'g') m
$$;
