"""The `verify` command. Each subcommand's module is imported only when it is run."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from verify import __version__
from verify.cli.console import prepare_streams
from verify.cli.help import Command
from verify.cli.output import language, language_in
from verify.errors import VerifyError, unknown_name
from verify.files import guarded_run
from verify.wording import LANGUAGES, Message, Wording

_COMMANDS = ("check", "split", "derive", "exercise", "judge", "conform", "examples", "datasets")


class _Commands(Command, click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["lang"] = language_in(args)
        with _exit_on_error(ctx):
            return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"verify.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        say = Wording(language(), "help.commands")
        with formatter.section(say("heading")):
            formatter.write_dl([(name, say(name)) for name in _COMMANDS])

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            raise unknown_name(Message("usage.command"), args[0], _COMMANDS)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _exit_on_error(ctx), guarded_run():
            return super().invoke(ctx)


@contextmanager
def _exit_on_error(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # The reader has gone, as with `| head`; keep the final flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        ctx.exit(141)
    except (VerifyError, OSError) as error:
        said = error.text(language()) if isinstance(error, VerifyError) else error
        click.echo(f"verify: {said}", err=True)
        ctx.exit(2)
    except KeyboardInterrupt:
        click.echo(f"verify: {Message('command.interrupted').text(language())}", err=True)
        ctx.exit(130)


@click.group(
    "verify",
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="verify")
@click.option("--lang", type=click.Choice(LANGUAGES), expose_value=False, hidden=True)
@click.pass_context
def cli(ctx: click.Context) -> None:
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help(), err=True)
        ctx.exit(2)


def main() -> None:
    # A run makes many small objects and few cycles, and the collection at exit only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    prepare_streams()
    cli(prog_name="verify")
