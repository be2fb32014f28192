"""Which table a post is checked against."""

import verify
from tests.posts.reports import PLANT_ROWS, PLANTS, WEATHER, pipe_table

GAINS = "Gain(light) = 0.549\n\nGain(soil) = 0.094\n"
COLUMNS = ["outlook", "temperature", "humidity", "wind", "play"]


def weather_rows():
    table = verify.load("weather")
    columns = (*table.attributes, table.target)
    return [[column.text(column.codes[row]) for column in columns] for row in range(len(table))]


def test_a_given_table_comes_first(check, saved):
    data = saved("\n".join(map(",".join, PLANT_ROWS)))
    assert check(GAINS, data=data)["0.094"].right == "0.049"
    assert check(GAINS)["0.094"].codes == ("no-table",)


def test_a_textbook_table_is_recognised_and_named(check):
    read = check("天气的信息增益为0.247，湿度的信息增益为0.152，温度的信息增益为0.092。")
    assert read.wrong == ["0.092"]
    assert "weather" in str(read.report).split("\n\n")[-1]


def test_the_copy_with_sun_and_rain_exchanged_is_recognised(check):
    read = check(
        WEATHER + "Golf is played on sunny days: 3 yes, 2 no.\n\nGain(Sunny, Wind) = 0.971"
    )
    assert read.passes("0.971")
    assert not read.wrong


def test_a_printed_table_overrules_the_textbook_whose_names_it_uses(check):
    rows = [["humidity", "wind", "play"], *PLANT_ROWS[1:]]
    read = check(pipe_table(rows) + "Gain(humidity) = 0.549\n\nGain(wind) = 0.152")
    assert read["0.152"].right == "0.049"


def test_unseen_rows_under_a_textbooks_names_are_not_judged_by_the_book(check):
    read = check(
        "Entropy(S) = -(12/20)log2(12/20) - (8/20)log2(8/20) = 0.971\n\n"
        "Entropy(Sunny) = 0.971\n\nEntropy(Rain) = 1\n\nGain(S, Outlook) = 0.228\n\n"
        "Gain(S, Temperature) = 0.029\n\nGain(S, Humidity) = 0.125\n"
    )
    assert not read.wrong
    assert read["0.125"].verdict == "unchecked"


def test_several_tables_are_used_in_turn(check):
    other = [PLANT_ROWS[0], *([light, soil, soil] for light, soil, _ in PLANT_ROWS[1:])]
    read = check(PLANTS + "Gain(light) = 0.549\n\n" + pipe_table(other) + "Gain(soil) = 1.000\n")
    assert read.passes("0.549")
    assert read.passes("1.000")
    assert len(read.tables) == 2


def test_a_short_table_of_distinct_values_is_no_part_of_the_one_before(check):
    other = [PLANT_ROWS[0], *([f"lamp {n}", *row[1:]] for n, row in enumerate(PLANT_ROWS[1:]))]
    read = check(PLANTS + "Gain(light) = 0.549\n\n" + pipe_table(other) + "Gain(light) = 0.954\n")
    assert read.passes("0.954")


def test_a_table_in_which_the_class_has_one_value_names_no_branch(check):
    rows = [["lives", "light", "class"], *(["yes", *row[:2]] for row in PLANT_ROWS[1:])]
    again = pipe_table(rows) + pipe_table(rows[:-1])
    assert check(PLANTS + again + "Gain(light) = 0.549, with dim light").passes("0.549")


def test_the_class_need_not_be_last(check):
    rows = [[row[2], *row[:2]] for row in PLANT_ROWS]
    assert check(pipe_table(rows) + "Entropy(S) = 0.954\n\n" + GAINS).wrong == ["0.094"]


def test_a_cell_that_differs_from_the_book_is_pointed_out(check):
    rows = weather_rows()
    rows[0][1] = "cool"
    read = check(pipe_table([COLUMNS, *rows]) + WEATHER + "Gain(Temperature) = 0.029")
    assert not read.wrong
    assert any("cool" in line and "hot" in line for line in str(read.report).splitlines())
    # As printed: hot (2, 1), mild (4, 2), cool (3, 2).
    assert (read.asked, read["0.029"].right) == (["0.029"], "0.003")
