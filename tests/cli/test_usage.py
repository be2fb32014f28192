"""A mistaken command line is named in the user's language, as all of the help is."""

import re

import pytest
from click.testing import CliRunner

from verify.cli import cli

MISTAKES = [
    ("chek", "Did you mean 'check'"),
    ("--colour", "no option --colour"),
    ("derive", "DATA is missing"),
    ("derive weather more", "'more' is one argument too many"),
    ("derive weather --place 2", "Did you mean --places?"),
    ("derive weather --places two", "--places takes a whole number"),
    ("derive weather --full=1", "--full takes no value"),
    ("derive weather --format", "--format needs a value"),
    ("derive weather -o .", "takes a file, not a folder"),
    ("check post.md --format doc", "--format takes one of: text, md"),
    ("conform --export --timeout 0", "--timeout takes a number in (0, "),
    ("exercise", "--out is missing"),
]
PROSE = re.compile(r"(?<![-\w])[A-Za-z][a-z]+ [a-z]+ [a-z]{2,}\b")


def run(line):
    return CliRunner().invoke(cli, line.split())


@pytest.mark.parametrize(("line", "message"), MISTAKES)
def test_a_mistake_is_named(line, message):
    english, chinese = run(line), run(f"--lang zh {line}")
    assert (english.exit_code, chinese.exit_code) == (2, 2)
    assert message in english.stderr
    assert re.search("[一-鿿]", chinese.stderr)
    assert not PROSE.search(chinese.stderr)


@pytest.mark.parametrize("command", ["", *cli.list_commands(None)])
def test_help_is_chinese_throughout(command):
    result = run(f"{command} --lang zh --help")
    assert result.exit_code == 0
    assert PROSE.findall(result.stdout) == []


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_option_has_help(name):
    run(f"{name} --help")
    options = [p for p in cli.get_command(None, name).params if p.param_type_name == "option"]
    assert [option.name for option in options if not (option.help or option.hidden)] == []


def test_without_a_command_the_help_is_shown():
    result = run("")
    assert result.exit_code == 2
    assert "Commands" in result.stderr
