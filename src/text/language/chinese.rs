//! Chinese, in Simplified characters; Traditional text is folded to them.

use super::Language;
use crate::text::Meaning::*;
use crate::text::{Cues, DayPart, Meaning, Polarity, Unit as U};

pub const CHINESE: Language = Language {
    code: "zh",
    words: WORDS,
    background: include_str!("chinese.txt"),
    carriers: &["帮我{}", "请{}一下吧", "我想要{}", "{}是什么"],
    specimens: ["5", "十分钟", "明天", "下午三点", "周五下午三点", "sam@example.com", "https://example.com", "是"],
    alphabet: "岚茗梧桐琥珀蔷薇翡翠麒麟鸢芷荟菱萱苓蕊",
    ask_for: "请告诉我{}。",
    ask_which: "你是指{}？",
    ask_to_confirm: "确认执行{}吗？",
    ask_to_correct: "没有成功：{}。要改什么？",
    denied: "你没有权限使用{}。",
    or: "还是",
};

pub const NUMERALS: &str = "零一二两三四五六七八九十百千万";

#[rustfmt::skip]
const WORDS: &[(Meaning, &str)] = &[
    (Cue(Cues::FILLER), "的|了|吧|啊|呀|哦|嗯|呃|哈|嘛|啦|呗|呢|个|下|一下|一下子|一个|请问|就|都|也|还|你|您|是|有|要|去|来|上|里|掉|好|\
        先|首先|马上|立刻|立即|赶紧|赶快|快点|现在|谢谢|你好|我的|我们的|这|那|一点|一些|一遍|起来|为我|给我"),
    (Cue(Cues::REFERENCE), "它|他|她|它们|他们|那个|这个|那里|那边|同样|刚才的|呢|换成|改成"),
    (Cue(Cues::REQUEST), "请|请你|把|将|麻烦|麻烦你|帮我|帮忙|帮|替我|给我|能不能|可不可以|可以|能否|可否|能帮我|你能|你可以|能|我想|我要|我需要|我得|\
        我们要|我们想|我们需要|我希望|好吗|好不好|行吗|行不行|可以吗|别忘了|别忘记|不要忘了|不要忘记|别让我忘了|别让我忘记|记得"),
    (Cue(Cues::PREPOSITION), "在|到|从|给|往|向|对|用|于|至|为|成|关于"),
    (Cue(Cues::PROHIBITION), "别|不要|不用|不必|不许|不准|不想|不需要|无需|不可以|禁止|勿|甭|先不|暂不|暂时不|不再|不该|不应该|没必要|算了"),
    (Cue(Cues::DENIAL), "不|没|没有|不是|不能|不会|无法|未|不了"),
    (Cue(Cues::INQUIRY), "什么|啥|多少|几|哪|哪里|哪儿|哪个|哪些|怎么样|咋样|多久|多长|多大|多远|谁|如何"),
    (Cue(Cues::DOUBT), "吗|么|了吗|了么|是不是|有没有|是否|了没|了没有|要不要|会不会|该不该|难道|用不用|需不需要|需要吗"),
    (Cue(Cues::WHY), "为什么|为啥|为何|干嘛|怎么|怎样|咋"),
    (Cue(Cues::DONE), "了|过"),
    (Cue(Cues::SUBJECT), "我|我们|他|她|他们|她们|有人|大家"),
    (Cue(Cues::REMARK), "已经|刚才|刚刚|曾经|正在|一直|总是|老是|好像|似乎|坏了|很|真|太|挺|有点|觉得|喜欢|讨厌|过了|着呢|开着|关着"),
    (Cue(Cues::REPORT), "他说|她说|他们说|你说|说过|说要|说了|听说|据说|让我|叫我"),
    (Cue(Cues::CONDITION), "如果|要是|假如|万一|除非|除了|的话|但是|不过|而不是|也许|可能|差点|晚点|晚些|稍后|待会|等会|过会|改天"),
    (Cue(Cues::LOOK_UP), "查|查询|查看|看|找|搜|搜索|显示|列出|告诉我|知道|算|获取"),
    (Cue(Cues::AND), "和|跟|与|及|以及|还有|并|并且|同时|顺便|另外"),
    (Cue(Cues::FIRST), "先|首先"),
    (Cue(Cues::THEN), "再|然后|然后再|接着|随后|之后|之后再|以后再|后再|最后|最后再|完再"),
    (Cue(Cues::BEFORE_THAT), "之前|之前先|前先|以前先"),
    (Cue(Cues::OR), "或|或者|还是"),
    (Cue(Cues::DIRECTION), "让|给我"), (Cue(Cues::SINCE), "自从"),
    (Alters, "修改|更改|改|重置|重设|更新|换|发给|发送|分享"),
    (Cue(Cues::WAKING), "起床|叫醒|闹钟|闹铃"),
    (Cue(Cues::IDIOM), "一下|一下子|一起|一些|一样|一直|一定|一般|一切|一共|一边|一旦|一会|一会儿|一遍|一声|一点点|一点儿|有一点|统一|唯一|万一|千万别|千万不要|\
        十分感谢|三亚|三星|三明治|三国|三峡|三文鱼|四川|四季|五月天|五花肉|六安|七夕|八卦|九江|九寨沟|十堰|百度|百科|百货|万达|万能|千岛湖|二维码|二手|零食|零钱|\
        老三|老二|小三|乱七八糟|七上八下|一心一意|三心二意|五颜六色|十全十美|不三不四|独一无二|一模一样|\
        特别|别人|别的|分别|区别|识别|级别|类别|性别|告别|别墅|差别|个别|不错|不好意思|差不多|不同|不仅|对不起|未来|未读|没事|没关系|\
        开会|开心|开发|开车|开关|离开|公开|相关|有关|关系|关键|关注|海关|停车|太阳|太原|太平|太太|真相|传真|再见|和平|暖和|温和|合并|参与|及时|\
        放弃|放假|放心|放学|放松|几乎|茶几|那么|这么|多么|要么|功能|性能|智能|能源|申请|邀请|请假|请求|其他|吉他|今日头条|先生|早上好|晚上好|下午好"),

    (Side(Polarity::ON), "开|打开|开启|启动|启用|开始|恢复|继续|连接|激活"),
    (Side(Polarity::OFF), "关|关闭|关掉|停|停止|停用|禁用|暂停|结束|断开|退出"),
    (Side(Polarity::MORE), "调高|调大|调亮|提高|增加|增大|加大|升高|大声|升级"),
    (Side(Polarity::LESS), "调低|调小|调暗|降低|减少|减小|小声|降级"),
    (Side(Polarity::ADD), "添加|新增|创建|新建|加入|安装"),
    (Side(Polarity::REMOVE), "删|删除|删掉|移除|去掉|取消|清除|清空|撤销|卸载|退掉"),
    (Side(Polarity::LOCK), "锁|锁上|上锁|锁定|冻结"),
    (Side(Polarity::UNLOCK), "解锁|开锁|解冻"),
    (Side(Polarity::NEXT), "下一|快进"),
    (Side(Polarity::PREVIOUS), "上一首|上一个|上一页|上一曲|快退"),
    (Side(Polarity::ALLOW), "允许|同意|批准|接受"),
    (Side(Polarity::DENY), "拒绝|驳回"),

    (Boolean(true), "是|是的|对|要|真|开|打开|开启|启用"),
    (Boolean(false), "否|不|不是|不要|假|关|关闭|禁用"),
    (Yes, "是|是的|对|对的|好|好的|行|可以|确认|确定|没问题|没错|同意|执行"),
    (No, "不|不是|不对|不要|不用|不行|不可以|不好|不了|否|别|取消|算了|不确认|不同意|先不|先不要|先别"),
    (Hesitation, "等等|等一下|等下|稍等|稍等一下|想想|我想想|我再想想|让我想想|我看看|不知道|我不知道|不确定|呃|错了|帮助"),
    (Instead, "不|不对|不是|等等|改|改成|改为|改到|换|换成|还是|那|那么|是|我是说|应该是"),
    (Choose, "选|选择|就|就选|要|我要|就要|我选|那"),
    (Placeholder, "未知|未指定|未提供|无|待定"),
    (Courtesy, "吧|啊|呀|呢|的|了|嗯|哦|请|谢谢|就行|好了"),
    (Final, "最后|最后一"),

    (Numeral(0), "零|〇"), (Numeral(1), "一|壹"), (Numeral(2), "二|两|贰|俩"), (Numeral(3), "三|叁|仨"), (Numeral(4), "四|肆"),
    (Numeral(5), "五|伍"), (Numeral(6), "六|陆"), (Numeral(7), "七|柒"), (Numeral(8), "八|捌"), (Numeral(9), "九|玖"),
    (Scale(10.0), "十|拾"), (Scale(1e2), "百|佰"), (Scale(1e3), "千|仟"), (Scale(1e4), "万"), (Scale(1e8), "亿"), (Scale(1e12), "兆"),
    (OrdinalPrefix, "第"), (Half, "半"), (Minus, "负|零下"), (Point, "点"), (Percent, "个百分点"), (PartsOf, "分之"), (Plus, "又|零"),
    (OrSo, "多|余|几|零几|来个"),
    (Measure, "个|只|条|张|件|份|位|人|名|台|次|遍|本|杯|瓶|盒|包|袋|斤|公斤|克|吨|升|米|公里|里|元|块|毛|度|倍|岁|楼|层|级|档|页|行|章|首|集|班|间|辆|套|\
        双|对|项|封|号|分|秒|天|晚|年|美元|欧元|英镑|日元|颗|片|支|箱|组|副本|路|档位"),
    (Surname, "张|李|王|赵|刘|陈|杨|黄|吴|徐|孙|朱|胡|郭|何|林|罗|郑|钱|田|老|阿"),

    (Unit(U::Millisecond), "毫秒"), (Unit(U::Second), "秒|秒钟"), (Unit(U::Minute), "分钟"), (WeakUnit(U::Minute), "分"),
    (Unit(U::QuarterHour), "刻钟"), (Unit(U::Hour), "小时|个小时|钟头|个钟头"), (Unit(U::Day), "天"), (WeakUnit(U::Day), "晚|日"),
    (Unit(U::Week), "周|星期|个星期|礼拜|个礼拜"), (Unit(U::Month), "个月"), (Unit(U::Year), "年"),
    (Now, "现在|此刻|马上|立刻|立即"),
    (Day(0), "今天|今日|今儿"), (Day(1), "明天|明日|明儿"), (Day(2), "后天"), (Day(3), "大后天"),
    (Day(-1), "昨天|昨日"), (Day(-2), "前天"), (Day(-3), "大前天"),
    (DayAndPart(0, DayPart::Morning), "今早|今晨"), (DayAndPart(0, DayPart::Night), "今晚|今夜"),
    (DayAndPart(1, DayPart::Morning), "明早|明晨"), (DayAndPart(1, DayPart::Night), "明晚"), (DayAndPart(-1, DayPart::Night), "昨晚|昨夜"),
    (Part(DayPart::Early), "凌晨"), (Part(DayPart::Morning), "早上|早晨|上午|清晨|一早"), (Part(DayPart::Midday), "中午|正午"),
    (Part(DayPart::Afternoon), "下午|午后"), (Part(DayPart::Night), "晚上|傍晚|夜里|夜间|深夜|半夜|晚间"), (Hour(24), "午夜"),
    (ShortPart(DayPart::Morning), "早"), (ShortPart(DayPart::Night), "晚"),
    (WeekOf, "周|星期|礼拜"), (Weekday(5), "周末"), (Weekday(6), "周日|周天|星期日|星期天|礼拜日|礼拜天"),
    (Which(0), "这|这个|本"), (Which(1), "下|下个"), (Which(2), "下下|下下个"), (Which(-1), "上|上个"), (Which(-2), "上上|上上个"),
    (Period(U::Month, 0), "本月|这个月|这月"), (Period(U::Month, 1), "下月|下个月"), (Period(U::Month, -1), "上月|上个月"),
    (Period(U::Year, 0), "今年"), (Period(U::Year, 1), "明年"), (Period(U::Year, 2), "后年"), (Period(U::Year, -1), "去年"), (Period(U::Year, -2), "前年"),
    (Field(U::Year), "年"), (Field(U::Month), "月"), (Field(U::Day), "日|号"), (Field(U::Hour), "点|时|点钟"),
    (Field(U::QuarterHour), "刻"), (Field(U::Minute), "分"), (Field(U::Second), "秒"),
    (Numbered, "线|楼|门|房|机|床|桌|口|馆|院|电池|会议室|阀|车|窗口|站台"), (OClock, "整|左右"), (Short, "差"), (To, "到|至"), (From, "从"), (At, "在"), (Glue, "的"),
    (In, "过|再过"), (Later, "后|之后|以后"), (Ago, "前|之前|以前"),
    (Elusive, "每|每天|每周|每月|每年|每个|工作日|月底|月初|年底|年初|农历|初一|初二|初三|初四|初五|初六|初七|初八|初九|初十|正月|腊月|大年|春节|除夕|中秋|端午|清明|国庆|元旦|圣诞|几天"),
];
