# An assistant for a small team: everyday tools, and a few for operations.
# Tools with `run` are run by intentd; the others are for your own program to run.
# Edit this file while `intentd serve` runs, and the next sentence uses it. See docs/registry.md.
version: 1

# Without this block, a sentence that the first two tiers are unsure of gets `no_match`.
# llm:
#   base_url: http://127.0.0.1:11434/v1
#   model: qwen3:4b

skip_words: [please, can you, could you, would you, for me, 请, 请问, 帮我, 麻烦, 一下]

rules:
  turn: (turn|switch)
  lights: (light|lamp)[s]
  whats: (what's|what is|how's|how is)
  set_to: (调|设|设置)(到|成|为)

lists:
  room:
    - {value: kitchen, say: [kitchen, 厨房]}
    - {value: living room, say: [living room, lounge, 客厅]}
    - {value: bedroom, say: [bedroom, 卧室]}
    - {value: office, say: [office, study, 书房, 办公室]}
  switch:
    - {value: on, say: [on, '(打开|开启|开)']}
    - {value: off, say: [off, '(关闭|关掉|关上|关)']}
  service: [api, web, worker, nginx, postgres, redis]
  environment:
    - {value: staging, say: [staging, '(测试|预发)[环境]']}
    - {value: production, say: [production, prod, '(生产|线上)[环境]']}
  language:
    - {value: en, say: [English, 英语, 英文]}
    - {value: zh, say: [Chinese, Mandarin, 中文, 汉语]}
    - {value: fr, say: [French, 法语]}
    - {value: de, say: [German, 德语]}
    - {value: es, say: [Spanish, 西班牙语]}
    - {value: ja, say: [Japanese, 日语]}

out_of_scope:
  - tell me a joke
  - 讲个笑话

tools:
  # ---- Mail and calendar ----

  - name: email.send
    description: Send an email.
    params:
      to: {type: array, items: string, required: true, description: Names or addresses., ask: {en: 'To whom?', zh: 发给谁？}}
      subject: {type: string}
      body: {type: string}
    aliases: [mail, email]
    templates:
      - '(send|write) [an|a] (email|mail) to {to} [(about|with [the] subject) {subject}] [saying [that] {body}]'
      - '(email|mail) {to} (about {subject} [saying [that] {body}]|saying [that] {body})'
      - '(给{to}(发|写)[一][封|个]邮件|[把]邮件发给{to}|发[一][封|个]邮件给{to})[，主题是{subject}][，(内容是|说){body}]'
    keywords: [send an email, 发邮件]
    examples:
      - send an email
      - mail [Sam](to)
      - email [Priya](to)
      - email [ann@example.com](to) about [the budget](subject)
      - drop [Tom and Lena](to) an email about [the offsite](subject)
      - shoot [Maria Lopez](to) a mail saying [I am running late](body)
      - I need to write to [Omar](to) about [next steps](subject)
      - drop [Ines](to) a mail about [travel](subject)
      - compose a message to [the landlord](to)
      - 我要发一个邮件
      - 写封邮件给[王芳](to)
      - 用邮件告诉[李明](to)[会议取消了](body)
      - 发邮件通知[刘经理](to)[合同已经签好](body)

  - name: email.search
    description: Find emails in the inbox.
    read_only: true
    params:
      from: {type: string, description: The sender.}
      about: {type: string}
    keywords: [inbox, unread, 收件箱]
    examples:
      - check my inbox
      - do I have any new mail
      - show my unread emails
      - any emails from [Sam](from)
      - find the email from [Lena Park](from) about [the invoice](about)
      - search my mail for [flight receipts](about)
      - show me emails about [hiring](about)
      - look for emails about [the contract](about)
      - did I get a mail from [the bank](from)
      - 有没有新邮件
      - 查看未读邮件
      - 查一下[王芳](from)发来的邮件
      - 找找关于[报销](about)的邮件

  - name: calendar.create
    description: Put an event in the calendar.
    params:
      title: {type: string, required: true, ask: {en: 'What is the event?', zh: 是什么日程？}}
      when: {type: datetime, required: true, ask: {en: 'When?', zh: 什么时候？}}
      length: {type: duration}
    templates:
      - '(put|add) {title} (in|on|to|into) (my|the) calendar [for] {when} [for {length}]'
      - 'schedule [a|an] {title} [for] {when} [for {length}]'
      - '(把{title}加[入]到日历[里][，时间是]{when}|[在]{when}安排[一][个|场|次]{title}|安排{when}[的]{title})'
    keywords: [schedule, 安排]
    examples:
      - add an event to my calendar
      - put [the dentist](title) in my calendar
      - set up a [design review](title) [on Monday at 10am](when)
      - pencil in [coffee with Ann](title) [tomorrow at 4pm](when)
      - block [two hours](length) for [writing](title) [on Friday at 9am](when)
      - create an event called [team lunch](title) [next Tuesday at noon](when)
      - 新建一个日程
      - 在日历里加上[周五下午两点](when)的[部门例会](title)
      - 添加日程，[明天上午十点](when)[见客户](title)
      - '[周三上午九点](when)[开会](title)'
      - '[后天下午两点](when)[开会](title)'

  - name: calendar.list
    description: Show the events of a day.
    read_only: true
    params:
      day: {type: date, default: today}
    keywords: [agenda, 日程表]
    examples:
      - what's on my calendar
      - what do I have [tomorrow](day)
      - show my schedule for [Friday](day)
      - do I have any meetings [on Monday](day)
      - am I free [next Tuesday](day)
      - what does my day look like
      - what have I got [today](day)
      - list my appointments for [today](day)
      - 我[明天](day)有什么安排
      - 看看[周五](day)的日程
      - '[今天](day)有会吗'
      - 查一下我的日历

  - name: room.book
    description: Book a meeting room.
    params:
      start: {type: datetime, required: true, ask: {en: 'From when?', zh: 几点开始？}}
      end: {type: datetime, required: true, ask: {en: 'Until when?', zh: 几点结束？}}
    templates:
      - '(book|reserve) a [meeting|conference] room [for] [{start}] (from|between) {start} (to|until|and) {end}'
      - '(订|预订|预约)[一][个|间]{start}(到|至){end}的会议室'
    keywords: [meeting room, conference room, 会议室]
    examples:
      - book a meeting room
      - I need a room for a meeting [tomorrow 2pm](start) to [3pm](end)
      - get us a conference room
      - 我要订会议室
      - '[明天上午十点](start)到[十一点](end)要用会议室'

  # ---- Time ----

  - name: reminder.create
    description: Remind the user of something at a given time.
    params:
      when: {type: datetime, required: true, ask: {en: 'When?', zh: 什么时候？}}
      what: {type: string, required: true, ask: {en: 'Of what?', zh: 提醒你什么？}}
    aliases: [remind]
    templates:
      - 'remind me (to|about|of) {what} {when}'
      - '(remind me {when}|{when} remind me) (to|about|of) {what}'
      - '([在]{when}提醒我|提醒我{when}){what}'
    keywords: [remind me, 提醒我]
    examples:
      - set a reminder
      - remind me to [water the plants](what)
      - don't let me forget to [call Sam](what) [tomorrow at 3pm](when)
      - set a reminder to [pay the rent](what) [on Friday at 9am](when)
      - create a reminder for [8pm](when) to [take my pills](what)
      - nudge me [in an hour](when) to [check the oven](what)
      - 设一个提醒
      - 提醒我[交房租](what)
      - 记得[晚上八点](when)叫我[吃药](what)
    not_for: [what reminders do I have]

  - name: reminder.list
    description: Show the reminders that are still to come.
    examples:
      - what reminders do I have
      - show my reminders
      - list all reminders
      - are there any reminders left
      - read out my upcoming reminders
      - 我有哪些提醒
      - 查看提醒事项
      - 看看我的提醒列表

  - name: timer.start
    description: Start a countdown.
    params:
      length: {type: duration, required: true, ask: {en: 'For how long?', zh: 多长时间？}}
    templates:
      - '[set|start] [a] (timer for {length}|{length} timer)'
      - '(倒计时|计时|定时){length}'
      - '(设|定|设置)[一][个]{length}的(计时器|倒计时)'
    keywords: [timer, countdown, 倒计时, 计时器]
    examples:
      - start a timer
      - count down [ten minutes](length)
      - put [45 seconds](length) on the timer
      - time [half an hour](length) for me
      - 开始倒计时
      - '[五分钟](length)倒计时'

  - name: alarm.set
    description: Set an alarm.
    params:
      time: {type: time, required: true, ask: {en: 'For what time?', zh: 几点的闹钟？}}
    templates:
      - 'set (an|my|the) alarm (for|to|at) {time}'
      - 'wake me [up] {time}'
      - '(定|设|设置)[一][个]{time}的闹钟'
    keywords: [alarm, wake me, 闹钟]
    examples:
      - set an alarm
      - I need an alarm [at 6:30](time)
      - get me up [at seven](time)
      - 定个闹钟
      - '[早上七点](time)叫我起床'
      - 闹钟调到[六点半](time)

  - name: clock.now
    description: Tell the date and time.
    read_only: true
    templates: ['what time is it [now]', '现在[是]几点[了|钟]']
    examples:
      - what's the time
      - tell me the time
      - what is the date today
      - what day is it
      - do you have the current time
      - 几点了
      - 今天几号
      - 今天是星期几
    run:
      command: [date, '+%A %F %R']
      reply: {en: 'It is {{ result }}.', zh: '现在是 {{ result }}。'}

  # ---- Out and about ----

  - name: weather.get
    description: Get the weather in a city.
    read_only: true
    params:
      city: {type: string, required: true, ask: {en: 'In which city?', zh: 哪个城市？}}
      day: {type: date, ask: {en: 'On which day?', zh: 哪一天？}}
    aliases: [weather]
    templates:
      - '[<whats> the] (weather|forecast) [like] [{day}] (in|for) {city} [[for] {day}]'
      - '(查|查询|看看)[{day}][的]{city}[{day}][的]天气[预报]'
      - '[{day}]{city}[{day}][的]天气(怎么样|如何)'
    keywords: [weather, forecast, 天气]
    examples:
      - what's the weather
      - will it rain in [Leeds](city) [tomorrow](day)
      - is it going to snow in [Oslo](city) [on Friday](day)
      - how hot is it in [San Diego](city)
      - is it sunny in [Rome](city) [today](day)
      - what's the temperature in [Cape Town](city)
      - do I need an umbrella in [London](city)
      - how cold will it be in [Chicago](city) [this weekend](day)
      - 天气怎么样
      - '[上海](city)[明天](day)会下雨吗'
      - '[北京](city)[今天](day)冷不冷'
      - '[广州](city)气温多少度'
      - '[后天](day)[哈尔滨](city)下雪吗'
      - '[成都](city)天气'

  - name: flight.search
    description: Search for flights.
    read_only: true
    params:
      to: {type: string, required: true, ask: {en: 'Where to?', zh: 飞去哪里？}}
      day: {type: date, required: true, ask: {en: 'On which day?', zh: 哪一天？}}
      from: {type: string}
    templates:
      - '(find|search [for]|show [me]|book [me]) [a] flight[s] [from {from}] to {to} [from {from}] [[for] {day}]'
      - '(查|查询|订|搜)[一][张][{day}]([从]{from}(到|飞|去)|去|到|飞){to}的(航班|机票)'
    keywords: [flight, flights, 航班, 机票]
    examples:
      - I need a flight
      - I want to fly to [Tokyo](to) [on Monday](day)
      - any flights from [Paris](from) to [New York](to) [tomorrow](day)
      - get me a plane ticket to [Lisbon](to) from [Dublin](from)
      - what flights go to [Denver](to) [on March 3](day)
      - 我要订机票
      - 我想[周五](day)飞[深圳](to)
      - 我[下周一](day)要飞[大连](to)
      - '[明天](day)从[北京](from)到[杭州](to)有哪些航班'
      - 买张去[昆明](to)的机票
    run:
      # A stand-in for an airline's API, so that picking from a list can be tried.
      command:
        - echo
        - >-
          [{"flight": "MU5102", "airline": "China Eastern 东方航空", "leaves": "08:00", "price": 1280},
          {"flight": "CA1831", "airline": "Air China 中国国航", "leaves": "11:30", "price": 960},
          {"flight": "CZ3907", "airline": "China Southern 南方航空", "leaves": "19:15", "price": 1100}]
      reply:
        en: 'Sample flights to {{ to }}: {% for one in result %}{{ one.flight }} at {{ one.leaves }} for {{ one.price }}. {% endfor %}Which one?'
        zh: '去{{ to }}的示例航班：{% for one in result %}{{ one.flight }}，{{ one.leaves }}起飞，{{ one.price }}元。{% endfor %}要哪一班？'

  - name: flight.book
    description: Book a seat on a flight, by its number.
    params:
      flight: {type: string, required: true, pattern: '^[A-Za-z0-9]{2}[0-9]{1,4}$', ask: {en: 'Which flight?', zh: 哪一班？}}
      day: {type: date, required: true, ask: {en: 'On which day?', zh: 哪一天？}}
    templates:
      - '(book|reserve) [a seat on] flight {flight} [[for] {day}]'
      - '(订|预订)[{day}][的]{flight}(航班|次航班)'
    confirm: true
    run:
      reply: {en: 'Booked {{ flight }} on {{ day }}, as a sample.', zh: '已预订 {{ day }} 的 {{ flight }}（示例）。'}

  - name: text.translate
    description: Translate words into another language.
    read_only: true
    params:
      text: {type: string, required: true, ask: {en: 'What shall I translate?', zh: 翻译什么？}}
      into: {type: string, list: language, required: true, ask: {en: 'Into which language?', zh: 翻译成什么语言？}}
    templates:
      - 'translate {text} (to|into) {into}'
      - 'how do (you|I) say {text} in {into}'
      - '(把{text}翻译成{into}|{text}[用]{into}怎么说)'
    keywords: [translate, 翻译]
    examples:
      - what is [good luck](text) in [French](into)
      - what's the [German](into) for [apple](text)
      - give me the [Spanish](into) word for [window](text)
      - 用[英语](into)翻译[生日快乐](text)

  # ---- At home ----

  - name: light.set
    description: Switch a room's lights on or off.
    params:
      room: {type: string, list: room, required: true, ask: {en: 'In which room?', zh: 哪个房间？}}
      state: {type: string, list: switch, required: true, ask: {en: 'On or off?', zh: 开还是关？}}
    templates:
      - '[<turn>] ({state};[the] {room} <lights>)'
      - '[<turn>] ({state};[the] <lights>) in [the] {room}'
      - {say: 'lights out in [the] {room}', args: {state: off}}
      - '({state}{room}[的]灯|[把]{room}[的]灯{state}[了])'
    keywords: [lights, 灯]
    examples:
      - turn the lights [on](state)
      - switch [off](state) the light
      - I want the [kitchen](room) lights [on](state)
      - put the lamp [on](state) in the [office](room)
      - shut [off](state) the lighting in the [bedroom](room)
      - '[开](state)灯'
      - 给我[关掉](state)[卧室](room)里的灯

  - name: music.play
    description: Play music.
    params:
      query: {type: string, description: 'A song, artist or style.'}
    templates:
      - 'play some {query} music'
      - '(播放|放|来)[一](首{query}[的(歌|音乐)]|点{query}的(歌|音乐))'
    keywords: [music, song, 音乐]
    examples:
      - play some music
      - play [Blue in Green](query)
      - play something by [Nina Simone](query)
      - put on some [jazz](query)
      - I want to listen to [the Beatles](query)
      - play the song [Yellow](query)
      - play music by [Bach](query)
      - 放点音乐
      - 播放[青花瓷](query)
      - 我想听[周杰伦](query)的歌
      - 我要听[民谣](query)
      - 来点[爵士乐](query)
      - 放点[古典音乐](query)

  - name: volume.set
    description: Set the speaker's volume.
    params:
      level: {type: integer, minimum: 0, maximum: 100, required: true, ask: {en: 'To what level?', zh: 调到多少？}}
    templates:
      - '[set|turn] [the] volume [[up|down] to] {level}'
      - {say: 'mute [the (sound|speaker|music)]', args: {level: 0}}
      - '[把](音量|声音)<set_to>{level}'
      - {say: 静音, args: {level: 0}}
    keywords: [volume, 音量]
    examples:
      - change the volume
      - put the sound at [40](level)
      - make the volume [70 percent](level)
      - 音量改成[三十](level)

  - name: shopping.add
    description: Add things to the shopping list.
    params:
      items: {type: array, items: string, required: true, ask: {en: 'What shall I add?', zh: 要加什么？}}
    templates:
      - '(add|put) {items} (to|on) (my|the) (shopping|grocery) list'
      - '(把{items}(加|添加)(到|进|入)购物(清单|单)[里]|[在]购物(清单|单)[里](加上|添加|加){items})'
    keywords: [shopping list, 购物清单]
    examples:
      - add something to the shopping list
      - we need [milk](items) on the grocery list
      - note [eggs and flour](items) for the shopping
      - stick [batteries](items) on my shopping list
      - 购物清单记上[鸡蛋](items)

  # ---- Operations ----

  - name: service.status
    description: Show whether a service is healthy.
    params:
      service: &service {type: string, list: service, required: true, ask: {en: 'Which service?', zh: 哪个服务？}}
      env: &env {type: string, list: environment, default: staging}
    keywords: [status, health, 状态]
    examples:
      - is [redis](service) up
      - is the [api](service) down in [production](env)
      - check the health of [nginx](service)
      - what's the status of [postgres](service) on [staging](env)
      - is the [worker](service) service running
      - how is [web](service) doing
      - 查看[redis](service)的状态
      - '[生产环境](env)的[api](service)正常吗'
      - '[nginx](service)还在运行吗'

  - name: service.restart
    description: Restart a service.
    params: {service: *service, env: *env}
    confirm_when: {env: ['^production$']}
    templates:
      - 'restart [the] {service} [service] [(in|on) {env}]'
      - '重启[{env}[的]]{service}[服务]'
    keywords: [restart, 重启]
    examples:
      - restart the service
      - bounce [redis](service)
      - reboot the [api](service) in [production](env)
      - give [nginx](service) a restart
      - do a restart of [worker](service) on [staging](env)
      - 把[postgres](service)重启一下
      - 重新启动[生产环境](env)的[web](service)

  - name: service.scale
    description: Change how many replicas a service has.
    params:
      service: *service
      replicas: {type: integer, minimum: 0, maximum: 50, required: true, ask: {en: 'To how many?', zh: 要几个副本？}}
      env: *env
    patterns: ['^scale (?P<service>[\w-]+)=(?P<replicas>\d+)$']
    keywords: [scale, replicas, 扩容, 缩容]
    examples:
      - scale [redis](service) to [4](replicas)
      - scale the [api](service) up to [ten](replicas) replicas in [production](env)
      - scale [worker](service) down to [2](replicas) on [staging](env)
      - run [6](replicas) instances of [web](service)
      - set [nginx](service) to [3](replicas) replicas
      - 把[api](service)扩容到[五](replicas)个副本
      - '[生产环境](env)的[worker](service)缩容到[2](replicas)个实例'

  - name: release.promote
    description: Copy a service's release from one environment to another.
    params:
      service: *service
      source: {type: string, list: environment, required: true, ask: {en: 'From where?', zh: 从哪个环境？}}
      target: {type: string, list: environment, required: true, ask: {en: 'To where?', zh: 到哪个环境？}}
    keywords: [promote, 发布]
    examples:
      - promote [api](service) from [staging](source) to [production](target)
      - promote [web](service) to [production](target) from [staging](source)
      - copy the [worker](service) release from [production](source) to [staging](target)
      - push [nginx](service) to [staging](target) from [production](source)
      - 把[api](service)从[测试环境](source)发布到[生产环境](target)
      - 从[线上](source)同步[web](service)到[预发](target)

  - name: disk.usage
    description: Show how full the disk is.
    keywords: [disk space, disk usage, 磁盘]
    examples:
      - how full is the disk
      - how much space is left
      - check free storage
      - are we running out of disk
      - 磁盘还剩多少空间
      - 查看硬盘使用情况
    run:
      command: [sh, -c, "df -P . | awk 'NR == 2 { print $5 }'"]
      reply: {en: 'The disk is {{ result }} full.', zh: '磁盘已用 {{ result }}。'}

  - name: backup.delete
    description: Delete a backup for good.
    parameters:
      type: object
      properties:
        id: {type: string, pattern: '^[a-z]+-[0-9]+$', description: 'The backup, such as db-42.'}
      required: [id]
    patterns: ['^(?:delete|remove) (?:the )?backup (?P<id>\S+)$', '^删除备份\s*(?P<id>\S+)$']
    allow: [admin]
    confirm: true
    confirm_text: {en: 'Delete backup {{ id }} for good?', zh: '永久删除备份 {{ id }} 吗？'}
