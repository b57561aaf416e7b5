"""Users' text in Markdown."""


def code(text: str, in_table: bool = False) -> str:
    r"""A span of code on one line, in which no link, mention or markup takes effect.

    >>> print(code("@a `b`\n| c", in_table=True))
    `@a 'b' \| c`
    """
    span = "`" + " ".join(text.replace("`", "'").splitlines()) + "`"
    return span.replace("|", "\\|") if in_table else span
