# The words of numbers, durations and dates. `Meaning` in meaning.rs says what each key means.

!numeral 0: 零, 〇
!numeral 1: 一, 壹
!numeral 2: 二, 两, 贰, 俩
!numeral 3: 三, 叁, 仨, 仨
!numeral 4: 四, 肆
!numeral 5: 五, 伍
!numeral 6: 六
!numeral 7: 七, 柒
!numeral 8: 八, 捌
!numeral 9: 九, 玖
!scale 10: 十, 拾
!scale 100: 百, 佰
!scale 1000: 千, 仟
!scale 10000: 万
!scale 100000000: 亿
!scale 1000000000000: 兆
ordinal_prefix: 第
half: 半
minus: 负, 零下
point: 点
percent: 个百分点
parts_of: 分之
target: 到, 至, 成, 为
difference: 多, 少
plus: 又, 零
or_so: 多, 余, 几, 零几, 来个
measure: >-
  个, 只, 条, 张, 件, 份, 位, 人, 名, 台, 次, 遍, 本, 杯, 瓶, 盒, 包, 袋, 斤, 公斤, 克, 吨, 升, 米, 公里, 里, 元, 块,
  毛, 度, 倍, 岁, 楼, 层, 级, 档, 页, 行, 章, 首, 集, 班, 间, 辆, 套, 双, 对, 项, 封, 号, 分, 秒, 天, 晚, 年, 美元,
  欧元, 英镑, 日元, 颗, 片, 支, 箱, 组, 路, 档位, 格, 挡, 罐, 桶, 碗, 盘, 卷, 根, 块钱, 笔, 部, 场, 节, 趟, 回, 家, 款,
  顿, 人份, 轮, 步, 帧, 圈, 股, 粒, 棵, 单, 站, 床, 笼, 串, 束, 枚, 副, 幅, 壶, 碟, 扎, 门, 道, 句, 段, 篇, 期, 户, 座,
  架, 艘, 匹, 瓣, 盏, 顶, 枝, 册
!unit millisecond: 毫秒
!unit second: 秒, 秒钟
!unit minute: 分钟
!weak_unit minute: 分
!unit quarter_hour: 刻钟
!unit hour: 小时, 个小时, 钟头, 个钟头
!unit day: 天
!weak_unit day: 日
nights: 晚, 个晚上, 夜
!unit week: 周, 星期, 个星期, 礼拜, 个礼拜
!unit month: 个月
!unit year: 年
now: 现在, 此刻, 马上, 立刻, 立即
!day 0: 今天, 今日, 今儿
!day 1: 明天, 明日, 明儿
!day 2: 后天
!day 3: 大后天
!day -1: 昨天, 昨日
!day -2: 前天
!day -3: 大前天
!day_and_part [0, morning]: 今早, 今晨
!day_and_part [0, night]: 今晚, 今夜
!day_and_part [1, morning]: 明早, 明晨
!day_and_part [1, night]: 明晚
!day_and_part [-1, night]: 昨晚, 昨夜
!part early: 凌晨
!part morning: 早上, 早晨, 上午, 清晨, 一早
!part midday: 中午, 正午
!part afternoon: 下午, 午后
!part night: 晚上, 傍晚, 夜里, 夜间, 深夜, 半夜, 晚间
!hour 24: 午夜
!short_part morning: 早
!short_part night: 晚
week_of: 周, 星期, 礼拜
!weekday 5: 周末
!weekday 6: 周日, 周天, 星期日, 星期天, 礼拜日, 礼拜天
!which 0: 这, 这个, 本
!which 1: 下, 下个
!which 2: 下下, 下下个
!which -1: 上, 上个
!which -2: 上上, 上上个
!period [month, 0]: 本月, 这个月, 这月
!period [month, 1]: 下月, 下个月
!period [month, -1]: 上月, 上个月
!period [month, 2]: 下下月, 下下个月
!period [month, -2]: 上上月, 上上个月
!period [year, 0]: 今年
!period [year, 1]: 明年
!period [year, 2]: 后年
!period [year, -1]: 去年
!period [year, -2]: 前年
!field year: 年
!field month: 月, 月份
!field day: 日, 号
!field hour: 点, 时, 点钟
!field quarter_hour: 刻
!field minute: 分
!field second: 秒
numbered: 线, 楼, 门, 房, 机, 床, 桌, 口, 馆, 院, 车
o_clock: 整, 左右
short: 差
to: 到, 至, －, 一直到, 直到
from: 从
at: 在
glue: 的
in: 过, 再过
later: 后, 之后, 以后
ago: 前, 之前, 以前
weekend: 周末
elusive: >-
  月初, 月中, 年初, 年中, 上旬, 中旬, 下旬, 农历, 阴历, 初一, 初二, 初三, 初四, 初五, 初六, 初七, 初八, 初九, 初十, 正月,
  腊月, 大年, 春节, 除夕, 中秋, 端午, 清明, 元宵, 几天, 一半, 隔三差五

# ---- Periods ----

!field quarter: 季度, 季
!period [quarter, 0]: 本季度, 这个季度, 这季度
!period [quarter, 1]: 下季度, 下个季度
!period [quarter, -1]: 上季度, 上个季度
!half_year 0: 上半年
!half_year 1: 下半年
!edge 1: 第一天, 头一天
!edge -1: 最后一天, 底, 末
!last_day_of month: 月底, 月末
!last_day_of year: 年底, 年末
!rolling -1: 最近, 近, 过去, 最近这
!rolling 1: 未来, 接下来, 今后, 往后
so_far: 以来, 至今, 到现在, 到目前, 到目前为止, 到今天为止
starting: 从, 自, 自从, 起, 开始, 出发, 以来, 以后, 之后, 入住
ending: 到, 至, 直到, 截止, 截至, 截止到, 为止, 结束, 之前, 以前, 前, 回来, 退房
start_name: 开始, 起始
end_name: 结束, 截止

# ---- Holidays and zones ----

!holiday {month: 1, day: 1}: 元旦, 元旦节
!holiday {month: 2, day: 14}: 情人节
!holiday {month: 3, day: 8}: 妇女节, 三八节, 三八妇女节
!holiday {month: 5, day: 1}: 五一, 劳动节, 五一节, 五一劳动节
!holiday {month: 6, day: 1}: 儿童节, 六一儿童节
!holiday {month: 9, day: 10}: 教师节
!holiday {month: 10, day: 1}: 国庆, 国庆节
!holiday {month: 11, day: 11}: 双十一
!holiday {month: 12, day: 24}: 平安夜
!holiday {month: 12, day: 25}: 圣诞, 圣诞节
!holiday {month: 5, nth: 2, weekday: 6, after: 0}: 母亲节
!holiday {month: 6, nth: 3, weekday: 6, after: 0}: 父亲节
!zone Asia/Shanghai: 北京时间, 国内时间
!zone Asia/Tokyo: 东京时间, 日本时间
!zone Europe/London: 伦敦时间, 英国时间
!zone Europe/Paris: 巴黎时间, 中欧时间, 德国时间
!zone America/New_York: 纽约时间, 美东时间
!zone America/Los_Angeles: 洛杉矶时间, 美西时间, 太平洋时间

# ---- Repeats ----

every: 每, 每个, 每逢, 逢
alternate: 隔
!repeating [day, 1]: 天天, 每天, 每日
!repeating [week, 2]: 隔周, 双周
!repeating [month, 1]: 每月, 每个月, 月月
!repeating [month, 3]: 每季度, 每个季度
!repeating [month, 6]: 每半年
!repeating [year, 1]: 每年, 年年
!on_days 31: 工作日
!every_days 96: 周末

# ---- Money ----

!currency CNY: 元, 块, 块钱, 圆, 人民币, ¥
!currency USD: 美元, 美金
!currency EUR: 欧元
!currency GBP: 英镑
!currency JPY: 日元
!currency HKD: 港币, 港元
!currency KRW: 韩元
!coin 10: 毛, 角, 毛钱
!coin 100: 分, 分钱
takes_tenths: 块, 元, 度, 米, 斤
means: 用, 使用, 通过, 走, 拿
