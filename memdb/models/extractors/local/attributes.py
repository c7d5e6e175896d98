"""The attributes that the local extractor knows. training/README.md says what each covers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Attribute:
    key: str  # `user` stands for the speaker
    english: str
    russian: str
    is_single: bool  # A new value replaces the old, even if the speaker does not say so.
    importance: float


UNKNOWN = Attribute("user/other", "", "", False, 0.2)
ATTRIBUTES = {
    "name": Attribute("user/name", "My name", "Моё имя", True, 0.9),
    "birthday": Attribute("user/age", "My age", "Мой возраст", True, 0.6),
    "background": Attribute("user/background", "My background", "О моём прошлом", False, 0.5),
    "language": Attribute("user/language", "My languages", "Мои языки", False, 0.6),
    "contact": Attribute("user/contact", "My contacts", "Мои контакты", False, 0.4),
    "home": Attribute("user/home", "Where I live", "Где я живу", True, 0.9),
    "housing": Attribute("user/housing", "My home", "Моё жильё", False, 0.5),
    "job": Attribute("user/job", "My job", "Моя работа", True, 0.9),
    "employer": Attribute("user/employer", "Where I work", "Где я работаю", True, 0.8),
    "workplace": Attribute("user/workplace", "My workplace", "Моё место работы", True, 0.6),
    "work_hours": Attribute("user/work-hours", "My working hours", "Мой график работы", True, 0.6),
    "pay": Attribute("user/money", "My money", "Мои деньги", False, 0.5),
    "manager": Attribute("user/manager", "My boss", "Мой начальник", True, 0.5),
    "colleague": Attribute("user/colleague", "My colleagues", "Мои коллеги", False, 0.4),
    "client": Attribute("user/client", "Clients and suppliers", "Клиенты и поставщики", False, 0.4),
    "study": Attribute("user/study", "My studies", "Моя учёба", False, 0.6),
    "commute": Attribute("user/commute", "How I get to work", "Как я добираюсь", True, 0.5),
    "partner": Attribute("user/partner", "My partner", "Моя пара", False, 0.7),
    "child": Attribute("user/child", "My children", "Мои дети", False, 0.7),
    "relative": Attribute("user/relative", "My family", "Мои родные", False, 0.5),
    "friend": Attribute("user/friend", "My friends", "Мои друзья", False, 0.4),
    "pet": Attribute("user/pet", "My pets", "Мои питомцы", False, 0.7),
    "helper": Attribute("user/specialist", "Who I go to", "К кому я хожу", False, 0.4),
    "allergy": Attribute("user/allergy", "My allergy", "Моя аллергия", False, 1.0),
    "condition": Attribute("user/health", "My health", "Моё здоровье", False, 0.7),
    "medication": Attribute("user/medication", "My medication", "Мои лекарства", False, 0.7),
    "body": Attribute("user/measurements", "My measurements", "Мои параметры", False, 0.4),
    "diet": Attribute("user/diet", "My diet", "Моё питание", False, 0.9),
    "drink": Attribute("user/drink", "Drinks and habits", "Напитки и привычки", False, 0.5),
    "sleep": Attribute("user/sleep", "My sleep", "Мой сон", False, 0.4),
    "exercise": Attribute("user/sport", "My sport", "Мой спорт", False, 0.5),
    "hobby": Attribute("user/hobby", "My hobby", "Моё хобби", False, 0.5),
    "like": Attribute("user/likes", "I like", "Мне нравится", False, 0.4),
    "dislike": Attribute("user/dislikes", "I dislike", "Мне не нравится", False, 0.6),
    "routine": Attribute("user/schedule", "My schedule", "Моё расписание", False, 0.5),
    "goal": Attribute("user/goal", "My goal", "Моя цель", False, 0.5),
    "car": Attribute("user/car", "My car", "Моя машина", True, 0.6),
    "phone": Attribute("user/phone", "My phone", "Мой телефон", True, 0.5),
    "computer": Attribute("user/computer", "My computer", "Мой компьютер", True, 0.5),
    "belonging": Attribute("user/things", "My things", "Мои вещи", False, 0.3),
    "provider": Attribute("user/provider", "Services I use", "Мои поставщики услуг", False, 0.4),
    "app": Attribute("user/app", "Apps I use", "Мои программы", False, 0.4),
    "os": Attribute("user/os", "My operating system", "Моя операционная система", True, 0.6),
    "editor": Attribute("user/editor", "My code editor", "Мой редактор кода", True, 0.6),
    "programming_language": Attribute("project/language", "Programming language", "Язык программирования", True, 0.8),
    "framework": Attribute("project/framework", "Our libraries", "Наши библиотеки", False, 0.6),
    "package_manager": Attribute("project/package-manager", "Package manager", "Менеджер пакетов", True, 0.7),
    "database": Attribute("project/database", "Our database", "Наша база данных", False, 0.7),
    "hosting": Attribute("project/hosting", "Our hosting", "Наш хостинг", True, 0.6),
    "ci": Attribute("project/ci", "CI and monitoring", "CI и мониторинг", False, 0.6),
    "release": Attribute("project/release", "Our releases", "Наши релизы", False, 0.6),
    "convention": Attribute("project/convention", "Our convention", "Наше правило", False, 0.8),
    "setting": Attribute("project/setting", "A setting", "Настройка", False, 0.5),
    "project": Attribute("project/about", "My project", "Мой проект", False, 0.7),
    "instruction": Attribute("instruction", "How to answer me", "Как мне отвечать", False, 0.9),
}
