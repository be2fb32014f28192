"""Help in the language of --lang, looked up only when it is shown."""

import click

from verify.cli.output import language
from verify.wording import sentences


class Command(click.Command):
    """A command whose help is in the wording's table `help.NAME`.

    There `about` is its description, and an option's long flag without dashes is that option's
    key. Options that several commands share are in `help.options`.
    """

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
        records = filter(None, (option.get_help_record(ctx) for option in options))
        with formatter.section(sentences(language())["help.heading"]):
            formatter.write_dl(list(records))
        if isinstance(self, click.Group):
            self.format_commands(ctx, formatter)
