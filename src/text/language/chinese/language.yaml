# Simplified characters throughout; Traditional text is folded to them.
code: zh
carriers: ['帮我{}', '请{}一下吧', '我想要{}', '{}是什么']
specimens: ['5', 十分钟, 明天, 下午三点, 周五下午三点, sam@example.com, 'https://example.com', 是]
alphabet: 岚茗梧桐琥珀蔷薇翡翠麒麟鸢芷荟菱萱苓蕊
ask_for: 请告诉我{}。
ask_which: 你是指{}？
ask_to_confirm: 确认执行{}吗？
ask_to_correct: 没有成功：{}。要改什么？
denied: 你没有权限使用{}。
or: 还是

numerals: 零一二两三四五六七八九十百千万
