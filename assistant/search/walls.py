"""Tells a paywall, consent wall, bot check or script-only shell from the page that it hides."""

import re

from assistant.reading.document import Document

# An article may speak of any of these. A wall addresses the reader, and says little else.
LONGEST_WALL = 1500
SIGNS = {
    "a bot check": r"verify(ing)? (that )?you are (a )?human|are you a (ro)?bot|you('re| are) not a (ro)?bot"
    r"|checking (your browser|if the site)|unusual (traffic|activity) from your|just a moment\b|^access denied"
    r"|(complete|solve) the (captcha|security check|challenge)|security of your connection|attention required"
    r"|人机验证|安全验证|请输入验证码|访问(异常|过于频繁)|环境异常|拖动滑块",
    "a paywall": r"(subscribe|sign in|log ?in|register|sign up)( now| today)? to "
    r"(continue|keep|read|view|unlock|access|see)"
    r"|already (a subscriber|have an account)|(article|content|story) is (only )?(available |reserved )?(for|to) "
    r"(our |paid )?(subscribers|members)|subscribers only|reached your .{0,20}limit|to continue reading"
    r"|(订阅|登录|付费|开通会员|注册)后?(即可|可以|可|继续)?(继续)?(阅读|查看)|会员专享|请先登录",
    "a consent wall": r"we (and our( \d+)? partners )?use cookies|accept all|we value your privacy|before you continue"
    r"|manage (your )?(cookie|consent|privacy)|your privacy choices|我们使用 ?cookie|接受(全部|所有)",
    "a page that needs JavaScript": r"(enable|turn on|requires?) javascript"
    r"|javascript (is|must be) (required|disabled|enabled)"
    r"|^loading\W*$|(启用|开启) ?javascript|^加载中",
}
WALLS = {kind: re.compile(signs, re.I) for kind, signs in SIGNS.items()}


def wall_in(page: Document) -> str | None:
    texts = [block.text for block in page.blocks]
    if sum(len(text.encode()) for text in texts) > LONGEST_WALL:
        return None
    for kind, signs in WALLS.items():
        speaking = [text for text in texts if signs.search(text)]
        rest = sum(len(text.encode()) for text in texts if text not in speaking)
        if (speaking and rest < LONGEST_WALL / 3) or signs.match(page.title):
            return kind
    return None
