-- For the stem of an irregular form, the stem that the word's other forms have. Otherwise null.
-- The list is model-written. Stored terms depend on it, so a change needs a revision that rebuilds the postings.
create or replace function memdb._regular_stem(lexeme text) returns text
language sql immutable as $$
    select '{
        "aros":"aris", "arisen":"aris", "awok":"awak", "awoken":"awak", "beaten":"beat", "becam":"becom",
        "began":"begin", "begun":"begin", "bent":"bend", "bitten":"bite", "bled":"bleed", "blew":"blow", "blown":"blow",
        "broke":"break", "broken":"break", "bred":"breed", "brought":"bring", "built":"build", "burnt":"burn",
        "bought":"buy", "caught":"catch", "chose":"choos", "chosen":"choos", "came":"come", "crept":"creep",
        "dealt":"deal", "dug":"dig", "drew":"draw", "drawn":"draw", "dreamt":"dream", "drank":"drink", "drunk":"drink",
        "drove":"drive", "driven":"drive", "ate":"eat", "eaten":"eat", "fell":"fall", "fallen":"fall", "fed":"feed",
        "felt":"feel", "fought":"fight", "found":"find", "fled":"flee", "flew":"fli", "flown":"fli", "forbad":"forbid",
        "forbidden":"forbid", "forgot":"forget", "forgotten":"forget", "forgav":"forgiv", "forgiven":"forgiv",
        "froze":"freez", "frozen":"freez", "got":"get", "gotten":"get", "gave":"give", "given":"give", "went":"go",
        "gone":"go", "goe":"go", "grew":"grow", "grown":"grow", "hung":"hang", "heard":"hear", "hid":"hide",
        "hidden":"hide", "held":"hold", "kept":"keep", "knew":"know", "known":"know", "laid":"lay", "led":"lead",
        "learnt":"learn", "left":"leav", "lent":"lend", "lit":"light", "lost":"lose", "made":"make", "meant":"mean",
        "met":"meet", "mistook":"mistak", "mistaken":"mistak", "overcam":"overcom", "oversaw":"overse",
        "overseen":"overse", "paid":"pay", "rebuilt":"rebuild", "repaid":"repay", "rewrot":"rewrit",
        "rewritten":"rewrit", "rode":"ride", "ridden":"ride", "rang":"ring", "rung":"ring", "risen":"rise", "ran":"run",
        "said":"say", "saw":"see", "seen":"see", "sought":"seek", "sold":"sell", "sent":"send", "sewn":"sew",
        "shook":"shake", "shaken":"shake", "shone":"shine", "shot":"shoot", "shown":"show", "shrank":"shrink",
        "shrunk":"shrink", "sang":"sing", "sung":"sing", "sank":"sink", "sunk":"sink", "sat":"sit", "slept":"sleep",
        "slid":"slide", "spoke":"speak", "spoken":"speak", "spelt":"spell", "spent":"spend", "spilt":"spill",
        "spun":"spin", "stood":"stand", "stole":"steal", "stolen":"steal", "stuck":"stick", "stung":"sting",
        "struck":"strike", "swore":"swear", "sworn":"swear", "swept":"sweep", "swam":"swim", "swum":"swim",
        "swung":"swing", "took":"take", "taken":"take", "taught":"teach", "tore":"tear", "torn":"tear", "told":"tell",
        "thought":"think", "threw":"throw", "thrown":"throw", "underw":"undergo", "undergon":"undergo",
        "understood":"understand", "woke":"wake", "woken":"wake", "wore":"wear", "worn":"wear", "wept":"weep",
        "won":"win", "withdrew":"withdraw", "withdrawn":"withdraw", "wrote":"write", "written":"write",

        "children":"child", "grandchildren":"grandchild", "peopl":"person", "men":"man", "women":"woman", "feet":"foot",
        "teeth":"tooth", "mice":"mous", "gees":"goos", "wive":"wife", "knive":"knife", "shelv":"shelf", "wolv":"wolf",
        "halv":"half", "thiev":"thief", "loav":"loaf", "calv":"calf", "scarv":"scarf", "criteria":"criterion",
        "phenomena":"phenomenon", "indic":"index", "matric":"matrix", "analys":"analysi", "crise":"crisi",
        "diagnos":"diagnosi",

        "идт":"ид", "идет":"ид", "идут":"ид", "идеш":"ид", "шел":"ид", "шла":"ид", "шло":"ид", "шли":"ид",
        "пойт":"пойд", "пойдет":"пойд", "пойдут":"пойд", "пошел":"пойд", "пошл":"пойд", "прийт":"прид", "придет":"прид",
        "придут":"прид", "пришел":"прид", "пришл":"прид", "уйт":"уйд", "уйдет":"уйд", "уйдут":"уйд", "ушел":"уйд",
        "ушл":"уйд", "найт":"найд", "найдет":"найд", "найдут":"найд", "нашел":"найд", "нашл":"найд", "перейт":"перейд",
        "перейдет":"перейд", "перешел":"перейд", "перешл":"перейд", "выйт":"выйд", "выйдет":"выйд", "вышел":"выйд",
        "вышл":"выйд", "жит":"жив", "жил":"жив", "живет":"жив", "живут":"жив", "живеш":"жив", "взял":"взя",
        "возьм":"взя", "возьмет":"взя", "дет":"ребенк", "детьм":"ребенк", "детям":"ребенк", "детях":"ребенк",
        "люд":"человк", "людьм":"человк", "людям":"человк", "людях":"человк", "друз":"друг", "матер":"мат",
        "дочер":"доч", "сынов":"сын", "дне":"ден", "дня":"ден", "дню":"ден", "дни":"ден", "дням":"ден", "днях":"ден",
        "днем":"ден", "пса":"пес", "псу":"пес", "псом":"пес", "псе":"пес", "псы":"пес", "псов":"пес", "сна":"сон",
        "сну":"сон", "сном":"сон", "сне":"сон", "сны":"сон", "снов":"сон"
    }'::jsonb ->> lexeme
$$;
