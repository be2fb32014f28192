"""Help and usage errors in the language of --lang, looked up only when they are shown."""

import click

from verify.cli.output import language
from verify.cli.usage import usage_error, with_help
from verify.wording import Message, sentences


class Command(click.Command):
    """A command whose help is in the wording's table `help.NAME`.

    There `about` is its description, and an option's long flag without dashes is that option's
    key. Options that several commands share are in `help.options`.
    """

    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            rest = super().parse_args(ctx, args)
        except click.UsageError as error:
            raise usage_error(error, ctx) from None
        if rest and not (ctx.resilient_parsing or isinstance(self, click.Group)):
            raise with_help(Message("usage.extra", given=rest[0]), ctx)
        return rest

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        said = sentences(language())
        self.help = said[f"help.{self.name}.about"]
        for option in self.get_params(ctx):
            if isinstance(option, click.Option):
                flag = max(option.opts, key=len).lstrip("-")
                own, shared = (f"help.{table}.{flag}" for table in (self.name, "options"))
                option.help = said.get(own) or said.get(shared) or option.help
        super().format_help(ctx, formatter)

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        pieces = " ".join(self.collect_usage_pieces(ctx))
        formatter.write_usage(ctx.command_path, pieces, sentences(language())["help.usage"])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        # Click would add "[required]" and the like in English.
        records = [
            (record[0], option.help or "")
            for option in options
            if (record := option.get_help_record(ctx))
        ]
        with formatter.section(sentences(language())["help.heading"]):
            formatter.write_dl(records)
        if isinstance(self, click.Group):
            self.format_commands(ctx, formatter)
