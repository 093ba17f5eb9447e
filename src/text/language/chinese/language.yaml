# Simplified characters throughout; Traditional text is folded to them.
code: zh
carriers: ['帮我{}', '请{}一下吧', '我想要{}', '{}是什么']
specimens: ['5', 十分钟, 明天, 下午三点, 周五下午三点, 每周一, sam@example.com, 'https://example.com', 是]
alphabet: 岚茗梧桐琥珀蔷薇翡翠麒麟鸢芷荟菱萱苓蕊

speech:
  ask_for: 请告诉我{}。
  ask_for_type:
    {date: 哪一天？, time: 几点？, datetime: 什么时候？, duration: 多长时间？, recurrence: 多久一次？, integer: 多少？,
     number: 多少？, email: 邮箱是什么？, url: 网址是什么？}
  ask_which: 你是指{}？
  ask_to_confirm: '{}。确认吗？'
  ask_to_correct: 没有成功：{}。要改什么？
  ask_to_change: 对方没有接受。要改什么？
  denied: 你没有权限这样做。
  cancelled: 好的，没有执行。
  expired: 刚才的请求已经失效，没有执行。请再说一遍。
  failed: 抱歉，没有成功。
  unknown_outcome: 没有及时收到回应，不确定是否已经生效。请先查看再重试。
  busy: 现在暂时用不了，请稍后再试。
  no_model: 抱歉，我现在处理不了。请稍后再试，或者换个说法。
  comma: ，
  and: 、
  or: 还是
  hidden: 已隐藏
  booleans: [否, 是]
  date: '%Y年%-m月%-d日'
  time: '%-H点%M分'
  datetime: '%Y年%-m月%-d日%-H点%M分'
  units: [[1秒, '{}秒'], [1分钟, '{}分钟'], [1小时, '{}小时'], [1天, '{}天'], [1周, '{}周'], [1个月, '{}个月'], [1年, '{}年']]
  space: ''
  every: 每{}
  weekdays: [周一, 周二, 周三, 周四, 周五, 周六, 周日]
  month: '{}月'
  month_day: '{}号'
  last_day: 最后一天
  nth_weekday: 第{}个{day}
  last_weekday: 最后一个{day}

numerals: 零一二两三四五六七八九十百千万
