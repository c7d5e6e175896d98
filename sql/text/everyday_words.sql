-- Both lists are model-written.

-- Given names that are also words, places or products. Only a capital makes one of them a name.
create or replace function memdb._is_also_a_word(name text) returns boolean
language plpgsql immutable as $$
begin
    return name = any (tsvector_to_array($words$
        ab ada ado al alexa ally alpha amber ant app april ara arizona art ash aug august aurora austin autumn bab barb
        basil bat bell belle berry bias bill brandy brook bud buren cage cal california cam camel candy chad charity
        charm chat chick china christian chuck clay cliff coco columbus con crate crys crystal daisy dale dawn day dean
        deb del deliverance dell democrates dicey dick doc dolly dom don dot drew dunk dutch duty earnest ed el em es
        eve experience faith falcon fall fate fern field flick flo flora florence ford frank gay gene georgia ginger
        glen glory governor grace grant green gum guy ham hank hazel herb holly honey honor hop hope hub hunter india
        indie iris ivy jack jade jan jay jean jenkins jersey jet jock joy jr june junior kill king kit lan left lib life
        lily lincoln link little lolly mac marine mark mason mat max maxwell may mc meg melody mercedes mercy midge
        miles mini minty mock morris moss nada nan nanny nap nappy nat natty newt nib norm obedience ode ola olive one
        paddy pandora pat pate patience patty pearl peg penny philadelphia philly pink pip pleasant poppy pres
        providence prudence prue randy ray raze reg relief rich rob robin rod rose rube ruby rusty sage sal salmon sandy
        savanna savannah seb see serene sherry si sid sig silence sis sly smith sol squat sterling sue sula summer sunny
        sydney tabby tal teddy teeny telly temperance than tick tiff tine tory troy val valentine van vert vest vet vi
        vin viola violet virginia wash washington west will willow win wood woody вали вера гена дана кати коли лада лев
        лилия люба любовь марк мила надежда ника поля роза рома роман сани света слава тема тоня
    $words$::tsvector));
end
$$;

-- Words that are neither a surname nor a slip for another word, even where the scope has never held them.
create or replace function memdb._is_everyday_term(term text) returns boolean
language plpgsql immutable as $$
begin
    return term = any (memdb._term_array($words$
        accept account add address admire adopt advise afford age agree alive allergic allergy allow alone already also
        always angry answer anymore apartment appear apply approve argue arrange arrive ask attend avoid away baby back
        bake bank become begin believe belong best bike birthday book born borrow boss bother boyfriend bread break
        breakfast bring brother budget build business busy buy call camp cancel car card care carry cat catch celebrate
        change charge chat cheap check cheese chess child choose city class clean client climb close coach code coffee
        collect college color colour come commute company complain complete consider contact contract cook cost country
        cousin cover create current cycle dad dance date daughter deal decide deliver deploy describe desert design desk
        dessert develop die diet dinner discuss dislike doctor dog donate draw dream dress drink drive drop early earn
        eat edit else email employer end enjoy enter even ever every exercise expect explain fail fall family father
        favorite favourite fear feed feel fight file find finish first fish fix flat flight fly focus follow food forget
        free friend full game garden get gift girlfriend give go good graduate grow guess handle hang happen happy hate
        head hear help hide hike hire hobby hold holiday home hope horse host hotel house hurt husband ill injure
        install intend invest invite job jog join keep kid knit know land laptop last late launch lead learn leave lend
        letter like list listen live login look lose love lunch mail maintain make manage marry mean meet mention
        message mind miss mom money month mother move movie mum music must name need never new next note notice number
        offer office often old open order organize owe own paint parent park partner party pass passport password pay
        pet phone photo pick place plan plane plant play post practice practise prefer prepare present price print prize
        project promise propose publish put quit quite race raise reach read ready really receive recommend refuse relax
        remember remove rent repair reply report request reside rest retire return review ride right role room run
        salary save say school see seem sell send serve set settle share ship shop show sick sign since sing single
        sister sit size ski sleep smoke son speak spend sport stand start state stay still stop store story street study
        suffer suggest support surf swim take talk task teach team tell tend test text think ticket title today tomorrow
        tonight track train travel trip trust try turn use usual vacation vegan vegetarian visit volunteer vote wait
        wake walk want watch water wear weather week weigh weight wife win wish within without wonder work worry write
        year yesterday yet админ английский банковский бензин близко величина виски витамин говядина година голова
        господин готов готова далеко детский длина женский женщина записка здоров здорова испанский итальянский картина
        китайский корзина корова легко логин магазин малина машина медицинский молоко мужской мужчина немецкий несколько
        один основа пианино плагин подписка поиски половина причина рабочий редко русский свинина сколько слова снова
        список только ужин французский яблоко японский
    $words$));
end
$$;
