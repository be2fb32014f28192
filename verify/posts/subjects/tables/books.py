"""What posts call the columns and values of the bundled tables."""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.data.datasets import WATERMELON_ENGLISH

YES = "yes|true|是|有|y|t"
NO = "no|false|否|无|没有|n|f"


@dataclass(frozen=True)
class Book:
    tables: tuple[str, ...]
    """Bundled tables that share these words, the most usual first."""
    words: Mapping[str, str]
    """For `column` or `column=value`, its other spellings between bars."""

    def spellings(self, column: str, value: str | None = None) -> list[str]:
        own = column if value is None else value
        others = self.words.get(column if value is None else f"{column}={value}", "")
        shared = {"yes": YES, "true": YES, "是": YES, "no": NO, "false": NO, "否": NO}.get(own, "")
        english = WATERMELON_ENGLISH.get(own, "") if "纹理" in self.words else ""
        return list(filter(None, f"{own}|{others}|{shared}|{english}".split("|")))


_RAIN = "rain|rainy|raining|雨|雨天|下雨|有雨|lluvia"
_WIND = "wind|windy|wind speed|风|风力|有风|刮风|是否有风|风速|风况|风强|viento|vento"
_WEATHER = {
    "outlook": "weather|天气|天气状况|天氣|阴晴|景象|cielo|aspecto",
    "outlook=sunny": "sun|晴|晴天|晴朗|soleado",
    "outlook=overcast": "cloudy|阴|阴天|多云|nublado",
    "outlook=rain": _RAIN,
    "outlook=rainy": _RAIN,
    "temperature": "temp|温度|气温|溫度|temperatura",
    "temperature=hot": "热|炎热|高温|高",
    "temperature=mild": "温和|适中|温暖|温|中",
    "temperature=cool": "cold|冷|寒冷|凉爽|凉|低温|低",
    "humidity": "湿度|濕度|humedad",
    "humidity=high": "高|大",
    "humidity=normal": "正常|中|适中|一般",
    "wind": _WIND,
    "wind=weak": f"弱|无风|微风|小|light|{NO}",
    "wind=strong": f"强|大风|大|{YES}",
    "windy": _WIND,
    "windy=false": "weak|弱|无风",
    "windy=true": "strong|强",
    "play": "play tennis|play golf|play ball|decision|tennis|golf|打球|是否打球|活动",
}
BOOKS = (
    Book(
        ("watermelon-2.0", "watermelon-3.0", "watermelon-2.0a"),
        {
            "色泽": "颜色|colour|色澤",
            "根蒂": "stem|pedicle",
            "根蒂=蜷缩": "卷缩|蜷曲|curled",
            "根蒂=稍蜷": "稍卷|稍缩|slightly curled",
            "根蒂=硬挺": "stiff",
            "敲声": "敲击|敲击声|敲聲|knock|knocks",
            "纹理": "紋理",
            "脐部": "臍部|navel",
            "触感": "觸感|touch",
            "触感=软粘": "软黏|sticky",
            "含糖率": "含糖量|糖度|sugar content|sugar rate",
            "好瓜": "是否好瓜|good melon",
        },
    ),
    Book(
        ("loan-lihang",),
        {
            "年龄": "年纪|age",
            "年龄=青年": "young|youth",
            "年龄=中年": "middle|middle aged",
            "年龄=老年": "old|elderly",
            "有工作": "工作|是否有工作|job|has job|work",
            "有自己的房子": "房子|有房子|有房|自己的房子|有自己房子|是否有房子|房产|house"
            "|own house|has house",
            "信贷情况": "信贷|信用|信贷状况|信用情况|credit|credit rating",
            "信贷情况=一般": "fair",
            "信贷情况=好": "good",
            "信贷情况=非常好": "很好|excellent|very good",
            "类别": "是否贷款|是否放贷|class",
        },
    ),
    Book(
        ("weather", "weather-numeric", "weather-numeric-quinlan"),
        _WEATHER,
    ),
    Book(("hours-played",), {**_WEATHER, "hours": "hours played|golf players|players|decision"}),
    Book(("li-hang-8.2", "li-hang-5.2"), {}),
    Book(
        ("all-electronics",),
        {
            "age": "年龄",
            "age=youth": "≤ 30|< 30|young|青年|青少年|年轻",
            "age=middle_aged": "31 … 40|31 .. 40|31 - 40|30 - 40|30 … 40"
            "|31 ~ 40|middle age|middle|中年",
            "age=senior": "> 40|old|老年",
            "income": "收入|收入水平",
            "income=high": "高",
            "income=medium": "中|中等",
            "income=low": "低",
            "student": "学生|是否学生|是否为学生",
            "credit_rating": "credit|信用|信誉|信用等级|信用评级|信用度",
            "credit_rating=fair": "一般|良|中",
            "credit_rating=excellent": "优|优秀|良好|好",
            "buys_computer": "buy computer|buys|购买电脑|是否购买",
        },
    ),
    Book(
        ("loan-tan",),
        {
            "home_owner": "refund|有房|有房者|是否有房|拥有房产|房产",
            "marital_status": "marital|婚姻|婚姻状况|婚姻情况",
            "marital_status=single": "单身|未婚",
            "marital_status=married": "已婚",
            "marital_status=divorced": "离异|离婚",
            "annual_income": "taxable income|income|年收入|收入",
            "defaulted": "cheat|defaulted borrower|拖欠贷款|是否拖欠贷款",
        },
    ),
    Book(
        ("restaurant",),
        {
            "alternate": "alt",
            "fri_sat": "fri|fri/sat",
            "hungry": "hun",
            "patrons": "pat|patron|顾客",
            "raining": "rain",
            "reservation": "res",
            "wait_estimate": "est",
            "will_wait": "wait",
        },
    ),
)
