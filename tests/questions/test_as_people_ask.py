"""Kinds of question that memory systems get wrong, each in English and in Russian. The examples are model-written."""

# ruff: noqa: E501 (a case is easier to read on one line)

import pytest

NOW = "2026-06-17T16:00Z"  # a Wednesday
OTHERS = {
    "en": ["The office plants need water twice a week", "Invoices go out on the last working day", "Tea is in the blue tin", "I run in the park on Sundays", "We keep the logs for thirty days", "My sister plays the violin"],
    "ru": ["Цветы в офисе поливают дважды в неделю", "Счета выставляем в последний рабочий день", "Чай лежит в синей банке", "По воскресеньям я бегаю в парке", "Мы храним логи тридцать дней", "Моя сестра играет на скрипке"],
}  # fmt: skip
MINUTES = {
    "en": "We went through the roadmap for the third quarter and agreed on the order of the releases. Marketing "
    "wants the launch page a week earlier. The budget for contractors stays as it is. ",
    "ru": "Обсудили план на третий квартал и согласовали порядок релизов. Маркетинг просит страницу запуска на "
    "неделю раньше. Бюджет на подрядчиков остаётся прежним. ",
}
TRACEBACK = '  File "/srv/app/worker.py", line 88, in run\n    result = handler(job)\nKeyError: "payload"\n' * 18


def card(text, valid_from="2026-01-10", **more):
    return {"text": text, "valid_from": valid_from, **more}


def ports(wording, services):
    return [card(wording.format(service, 8000 + n)) for n, service in enumerate(services)]


# The cards, the question, and a word of the first hit.
CASES = {
    "an update without a key": {
        "en": ([card("My favourite editor is Vim", "2025-02-01"), card("These days I write everything in Zed, it is my favourite editor", "2026-04-01")], "What is my favourite editor?", "Zed"),
        "ru": ([card("Мой любимый редактор — Vim", "2025-02-01"), card("Теперь всё пишу в Zed, это мой любимый редактор", "2026-04-01")], "Какой у меня любимый редактор?", "Zed"),
    },
    "a past year without a key": {
        "en": ([card("The club's coach is Reed", "2015-01-01"), card("The club's coach is Olsen", "2018-01-01"), card("The club's coach is Marsh", "2024-01-01")], "Who was the club's coach in 2021?", "Olsen"),
        "ru": ([card("Тренер клуба — Орлов", "2015-01-01"), card("Тренер клуба — Седых", "2018-01-01"), card("Тренер клуба — Мухин", "2024-01-01")], "Кто был тренером клуба в 2021 году?", "Седых"),
    },
    "a fresh note under old ones": {
        "en": ([*(card(f"Release status: build {n} is waiting for review", f"2026-02-{n:02}") for n in range(1, 13)), card("Release status: shipped to all customers this morning after the last fix", "2026-06-16")], "What is the release status?", "shipped"),
        "ru": ([*(card(f"Статус релиза: сборка {n} ждёт ревью", f"2026-02-{n:02}") for n in range(1, 13)), card("Статус релиза: выкатили всем клиентам утром после последнего исправления", "2026-06-16")], "Какой статус релиза?", "выкатили"),
    },
    "a negated correction": {
        "en": ([card("The API uses basic auth", "2026-03-01"), card("The API does not use basic auth any more, only signed tokens", "2026-05-01")], "Does the API use basic auth?", "tokens"),
        "ru": ([card("API использует вход по паролю", "2026-03-01"), card("API больше не использует вход по паролю, только подписанные токены", "2026-05-01")], "API использует вход по паролю?", "токены"),
    },
    "the previous value": {
        "en": ([card("My phone is a Pixel", "2023-01-01", key="phone"), card("My phone is a Fairphone", "2026-01-01", key="phone")], "What was my previous phone?", "Pixel"),
        "ru": ([card("Мой телефон — Pixel", "2023-01-01", key="phone"), card("Мой телефон — Fairphone", "2026-01-01", key="phone")], "Какой телефон был у меня раньше?", "Pixel"),
    },
    "the previous value without a key": {
        "en": ([card("My phone is a Nokia", "2020-01-01"), card("My phone is a Pixel", "2023-01-01"), card("My phone is a Fairphone", "2026-01-01")], "What was my previous phone?", "Pixel"),
        "ru": ([card("Я живу в Туле", "2023-01-01"), card("Я живу в Казани", "2026-01-01")], "Где я жил раньше?", "Туле"),
    },
    "the last time": {
        "en": ([card("Went to the dentist", "2025-03-02"), card("Went to the dentist to have a filling replaced", "2026-04-20")], "When did I last go to the dentist?", "filling"),
        "ru": ([card("Ходил к стоматологу", "2025-03-02"), card("Ходил к стоматологу менять пломбу", "2026-04-20")], "Когда я в последний раз ходил к стоматологу?", "пломбу"),
    },
    "last weekend": {
        "en": ([card("We went hiking by the lake", "2026-06-13"), card("We went hiking", "2026-05-20")], "Where did we go hiking last weekend?", "lake"),
        "ru": ([card("Ходили в поход на озеро", "2026-06-13"), card("Ходили в поход", "2026-05-20")], "Куда мы ходили в поход в прошлые выходные?", "озеро"),
    },
    "a weekday": {
        "en": ([card("Had a call with the landlord about the boiler and the rent", "2026-06-15"), card("Had a call", "2026-06-02")], "What call did I have on Monday?", "landlord"),
        "ru": ([card("Был созвон с хозяином квартиры про котёл и аренду", "2026-06-15"), card("Был созвон", "2026-06-02")], "Какой созвон был в понедельник?", "хозяином"),
    },
    "yesterday, not today": {
        "en": ([card("For lunch I had a big bowl of ramen with egg", "2026-06-16T13:00Z"), card("Lunch: salad", "2026-06-17T11:00Z")], "What did I have for lunch yesterday?", "ramen"),
        "ru": ([card("На обед съел большую тарелку борща со сметаной", "2026-06-16T13:00Z"), card("Обед: салат", "2026-06-17T11:00Z")], "Что я ел на обед вчера?", "борща"),
    },
    "only a time": {
        "en": ([card("Repainted the fence", "2026-06-16T10:00Z")], "What did I do yesterday?", "fence"),
        "ru": ([card("Перекрасил забор", "2026-06-16T10:00Z")], "Что я делал вчера?", "забор"),
    },
    "a short range of dates": {
        "en": ([card("Signed the lease", "2026-03-04"), card("Sold the bike", "2026-03-20")], "What happened March 3-5?", "lease"),
        "ru": ([card("Подписал договор", "2026-03-04"), card("Продал велосипед", "2026-03-20")], "Что было 3-5 марта?", "договор"),
    },
    "through a date": {
        "en": ([card("Spent 40 on fuel for the long trip north", "2026-01-08"), card("Spent 55 on fuel", "2026-02-02")], "What did I spend on fuel through January 31?", "40"),
        "ru": ([card("Потратил 40 на бензин для долгой поездки на север", "2026-01-08"), card("Потратил 55 на бензин", "2026-02-02")], "Сколько я потратил на бензин по 31 января?", "40"),
    },
    "ended within the year asked about": {
        "en": ([card("I rent a studio in Graz", "2024-02-01", key="studio", valid_until="2024-09-01")], "Where did I rent a studio in 2024?", "Graz"),
        "ru": ([card("Я снимаю студию в Твери", "2024-02-01", key="studio", valid_until="2024-09-01")], "Где я снимал студию в 2024 году?", "Твери"),
    },
    "a year lifts no other topic": {
        "en": ([card("The chess club champion is Varga", "2014-01-01", key="chess"), card("The rowing club champion is Holt", "2019-03-01", key="rowing")], "Who was the chess club champion in 2019?", "Varga"),
        "ru": ([card("Чемпион шахматного клуба — Варга", "2014-01-01", key="chess"), card("Чемпион гребного клуба — Холт", "2019-03-01", key="rowing")], "Кто был чемпионом шахматного клуба в 2019 году?", "Варга"),
    },
    "a month buries nothing that still held": {
        "en": ([card("My rent is 900 a month", "2025-01-05"), card("Paid the electricity bill for the month", "2026-03-10"), card("My bike was repaired", "2026-03-12")], "How much was my rent in March?", "900"),
        "ru": ([card("Аренда квартиры стоит 900 в месяц", "2025-01-05"), card("Оплатил счёт за свет в квартире", "2026-03-10"), card("Починил велосипед", "2026-03-12")], "Сколько стоила аренда квартиры в марте?", "900"),
    },
    "an irregular verb": {
        "en": ([card("I paid the plumber 120"), card("The plumber will come again on Friday"), card("I pay rent on the first")], "How much did I pay the plumber?", "120"),
        "ru": ([card("Я шёл до вокзала 40 минут"), card("Вокзал закроют на ремонт"), card("Иду в бассейн по средам")], "Сколько идти до вокзала?", "40"),
    },
    "a subject in lower case": {
        "en": ([card("checkout listens on 9443 behind the proxy"), *ports("The {} service uses port {}", ["billing", "search", "mail", "login"])], "Which port does the checkout service use?", "9443"),
        "ru": ([card("корзина слушает 9443 за прокси"), *ports("Сервис {} использует порт {}", ["оплаты", "поиска", "почты", "входа"])], "Какой порт использует сервис корзины?", "9443"),
    },
    "a nickname": {
        "en": ([card("William Hart leads the design team")], "What does Bill Hart lead?", "design"),
        "ru": ([card("Александр Котов руководит дизайном")], "Чем руководит Саша Котов?", "дизайном"),
    },
    "an inflected name": {
        "en": ([card("Agnes works as a doctor")], "What is Agnes's work?", "doctor"),
        "ru": ([card("Лев работает врачом")], "Какая работа у Льва?", "врачом"),
    },
    "a typo in a name": {
        "en": ([card("Katherine manages the Oslo account")], "Which account does Kathrine manage?", "Oslo"),
        "ru": ([card("Екатерина ведёт клиента из Омска")], "Какого клиента ведёт Екатирина?", "Омска"),
    },
    "a transliterated name": {
        "en": ([card("Our accountant is Юрий Жуков")], "Who is Yuri Zhukov?", "accountant"),
        "ru": ([card("Наш бухгалтер — Yuri Zhukov")], "Кто такой Юрий Жуков?", "бухгалтер"),
    },
    "the wrong keyboard layout": {
        "en": ([card("The router password is in the safe")], "кщгеук зфыыцщкв", "safe"),
        "ru": ([card("Пароль от роутера лежит в сейфе")], "gfhjkm jn hjenthf", "сейфе"),
    },
    "accents": {
        "en": ([card("José handles the customs papers")], "What does Jose handle?", "customs"),
        "ru": ([card("Семён оформляет таможенные бумаги")], "Что оформляет Семен?", "таможенные"),
    },
    "digits typed otherwise": {
        "en": ([card("Call the vet on (555) 010-4477")], "Who is 5550104477?", "vet"),
        "ru": ([card("Ветеринар: +7 916 123-45-67")], "Чей номер 89161234567?", "Ветеринар"),
    },
    "a fact at the end of a long note": {
        "en": ([card(MINUTES["en"] * 16 + "By the way, the spare key is with the caretaker.")], "Who has an extra key to the flat?", "caretaker"),
        "ru": ([card(MINUTES["ru"] * 18 + "Кстати, запасной ключ у консьержа.")], "У кого второй ключ от квартиры?", "консьержа"),
    },
    "a question after pasted text": {
        "en": ([card("The on-call engineer this month is Imre")], TRACEBACK + "Who is the on-call engineer?", "Imre"),
        "ru": ([card("Дежурный инженер в этом месяце — Тимур")], TRACEBACK + "Кто дежурный инженер?", "Тимур"),
    },
    "other words": {
        "en": ([card("By the way, my car is a blue Skoda")], "Which vehicle do I drive?", "Skoda"),
        "ru": ([card("Кстати, у меня синяя машина, Шкода")], "Какой у меня автомобиль?", "Шкода"),
    },
    "the key says it": {
        "en": ([card("We switched from pnpm to Bun", "2026-02-01", key="tooling/package-manager")], "Which package manager do we use?", "Bun"),
        "ru": ([card("Перешли с pnpm на Bun", "2026-02-01", key="инструменты/менеджер-пакетов")], "Какой у нас менеджер пакетов?", "Bun"),
    },
}  # fmt: skip


@pytest.mark.parametrize("among_others", [False, True], ids=["alone", "among others"])
@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("kind", CASES)
def test_the_answer_is_first(own, kind, language, among_others):
    cards, question, word = CASES[kind][language]
    own.remember_many([*cards, *(card(text, "2025-11-20") for text in OTHERS[language] * among_others)])
    result = own.recall(question, now=NOW)
    assert not result.abstained, result.candidates
    assert word in result.hits[0].text


@pytest.mark.parametrize(
    ("repeated", "other", "query"),
    [
        ("Deploy check passed", "The deploy check is skipped when the queue is paused", "deploy check"),
        ("Проверка деплоя прошла", "Проверку деплоя пропускают, пока очередь стоит", "проверка деплоя"),
    ],
)
@pytest.mark.parametrize("repeats", [15, 90])
def test_repeats_do_not_fill_the_ten(own, repeated, other, query, repeats):
    own.remember_many([card(other), *(card(repeated, f"2026-05-{1 + n % 28:02}") for n in range(repeats))])
    assert other in [hit.text for hit in own.recall(query, now=NOW).hits]


@pytest.mark.parametrize(
    ("right", "wrong", "question"),
    [
        ("Dinner was a mushroom risotto at home", "Dinner was pizza", "What was dinner yesterday?"),
        ("На ужин было грибное ризотто дома", "На ужин была пицца", "Что было на ужин вчера?"),
    ],
)
def test_a_day_is_the_users_own(own, right, wrong, question):
    own.configure(timezone="America/Los_Angeles")
    own.remember_many([card(right, "2026-06-16T19:30-07:00"), card(wrong, "2026-06-15T19:30-07:00")])
    assert own.recall(question, now="2026-06-17T09:00-07:00").hits[0].text == right


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Dana Whitlock works at the harbour office", "where does dana pearce work"),
        ("Ольга Миронова работает в порту", "где работает ольга соколова"),
        ("By the way, my car is a blue Skoda", "What is the boiling point of ethanol?"),
        ("Кстати, у меня синяя машина, Шкода", "Когда отменили крепостное право?"),
    ],
)
def test_another_person_or_topic_is_refused(own, text, question):
    own.remember(text)
    assert own.recall(question).reason == "weak_evidence"
