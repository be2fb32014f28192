"""What is wrong with a command line, in our words, since click's are English only."""

import click

from verify.errors import InputError
from verify.wording import Message


def usage_error(error: click.UsageError, ctx: click.Context) -> InputError:
    params = ctx.command.get_params(ctx)
    flags = {flag: param for param in params for flag in (*param.opts, *param.secondary_opts)}
    if isinstance(error, click.NoSuchOption):
        return _unknown_option(error.option_name, [f for f in flags if f.startswith("--")], ctx)
    if isinstance(error, click.BadOptionUsage):
        is_flag = getattr(flags.get(error.option_name), "is_flag", False)
        key = "usage.takes no value" if is_flag else "usage.needs value"
        return with_help(Message(key, name=error.option_name), ctx)
    if not isinstance(error, click.BadParameter) or error.param is None:
        return with_help(error.format_message(), ctx)
    param = error.param
    name = max(param.opts, key=len) if isinstance(param, click.Option) else param.opts[0].upper()
    if isinstance(error, click.MissingParameter):
        return with_help(Message("usage.missing", name=name), ctx)
    return with_help(_wanted(name, param.type) or f"{name}: {error.message}", ctx)


def with_help(said: Message | str, ctx: click.Context) -> InputError:
    return InputError(Message("usage.see help", said=said, command=ctx.command_path))


def _unknown_option(given: str, flags: list[str], ctx: click.Context) -> InputError:
    """A command has too many options to list."""
    from difflib import get_close_matches

    if near := get_close_matches(given[:200], flags, n=1, cutoff=0.7):
        return InputError(Message("usage.misspelt option", given=given, near=near[0]))
    return with_help(Message("usage.unknown option", given=given), ctx)


def _wanted(name: str, kind: object) -> Message | None:
    if isinstance(kind, click.Choice):
        return Message("usage.choice", name=name, choices=", ".join(map(str, kind.choices)))
    if isinstance(kind, click.IntRange | click.FloatRange):
        low = "(−∞" if kind.min is None else "[("[kind.min_open] + str(kind.min)
        high = "∞)" if kind.max is None else str(kind.max) + "])"[kind.max_open]
        key = "usage.whole range" if isinstance(kind, click.IntRange) else "usage.range"
        return Message(key, name=name, range=f"{low}, {high}")
    if isinstance(kind, click.Path):
        if kind.file_okay and kind.dir_okay:
            return Message("usage.readable", name=name)
        return Message("usage.file" if kind.file_okay else "usage.folder", name=name)
    if kind in (click.INT, click.FLOAT):
        return Message("usage.whole number" if kind is click.INT else "usage.number", name=name)
    return None
