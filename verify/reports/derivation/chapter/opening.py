"""The sections before the working: the table, and the rules with their formulas."""

from collections.abc import Iterator

from verify.data.table import MISSING, Column, Continuous, Nominal, Ordinal, Table
from verify.exact import decimal_text
from verify.reports.derivation.blocks import (
    Block,
    Bullets,
    Code,
    Equations,
    Formula,
    Line,
    Paragraph,
    Section,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter import chi_square, rpart
from verify.reports.derivation.chapter.definitions import (
    FROM_SQUARES,
    definitions,
    from_sums,
    zero_log,
)
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Names, boxes
from verify.reports.formulas.names import size
from verify.reports.reading import describe_reading
from verify.trees.candidates import SIDE_WEIGHT_CAP, Limits
from verify.trees.criteria.base import MAX_VALUES_WRITTEN
from verify.trees.quantities import Quantity
from verify.trees.rules import changed_rules


def title(writer: Writer) -> Line:
    table, words = writer.table, writer.words
    if writer.options.title:
        return (writer.options.title,)
    if table.name == Table.name:  # it came from memory or a pipe, and has no name of its own
        return words.line("tree for", target=table.target.name)
    return words.line("title", table=table.name)


def notes(writer: Writer) -> Section:
    """Last, so that it knows whether anything was cut."""
    words = writer.words
    _, *reading = describe_reading(writer.table, words.lang)
    items: list[Line] = [(sentence,) for sentence in reading]
    if writer.has_cut:
        ways = {"flag": Code("--full"), "keyword": Code("full=True"), "node": Code("--node N")}
        items.append(words.line("all of it", **ways))
    return Section(words.line("notes"), (Bullets(tuple(items)),), tone="small")


def data(writer: Writer) -> Section:
    table, words, steps = writer.table, writer.words, writer.steps
    size = words.say("size", rows=len(table), n=len(table.attributes), target=table.target.name)
    blocks: list[Block] = [size, data_table(writer)]
    if len(table) > writer.limits.table_rows:
        blocks.append(writer.cut("table cut", shown=writer.limits.table_rows, total=len(table)))
    if (total := len(table.attributes)) > writer.limits.attributes:
        blocks.append(writer.cut("columns cut", shown=writer.limits.attributes, total=total))
    if steps.held_out:
        training = writer.ids(steps.tree.sample.row_ids())
        held_out = writer.ids([table.row_id(row) for row in steps.held_out])
        blocks.append(words.say("held out", training=training, validation=held_out))
    elif steps.validation:
        blocks.append(words.say("held apart", n=len(steps.validation.cases)))
    return Section(words.line("data"), tuple(blocks))


def data_table(writer: Writer) -> Tabular:
    table, words = writer.table, writer.words
    id_name = table.ids.name if table.ids else words.text("row")
    target = table.numeric_target if writer.is_regression else table.target
    columns = [
        c
        for c in (*table.attributes[: writer.limits.attributes], target)
        if not table.ids or c.name != id_name
    ]
    weights, gap = table.weights, next(filter(None, table.reading.missing_marks), "?")
    head = [id_name, *(column.name for column in columns)]
    align = "r" + "".join("lr"[_kind(column) is Continuous] for column in columns)
    rows = [
        [table.row_id(row), *(_cell(column, row, gap) for column in columns)]
        for row in range(min(len(table), writer.limits.table_rows))
    ]
    if weights is not None:
        head.insert(-1, table.reading.weights or words.text("weight"))
        align = align[:-1] + "r" + align[-1]
        for row, weight in zip(rows, weights, strict=False):
            row.insert(-1, decimal_text(weight))
    return Tabular(cells(*head), tuple(cells(*row) for row in rows), align)


def _cell(column: Column, row: int, gap: str) -> str:
    if (code := column.codes[row]) == MISSING:
        return gap
    return column.written(code) if isinstance(column, Continuous) else column.text(code)


def principle(writer: Writer) -> Paragraph:
    words, rules, names = writer.words, writer.rules, writer.names
    opening = [
        _rule_set(writer),
        _aim(writer),
        words.line(
            "symbols",
            rows=Formula(names.rows()),
            share=Formula(boxes.indexed("p", boxes.variable("k"))),
            y=Formula(boxes.indexed("y", boxes.variable("j"))),
            k=Formula(boxes.variable("k")),
            branch=Formula(names.rows(names.any_branch)),
        ),
    ]
    if rules.scoring.in_bits:
        opening.append(words.line("zero log", term=Formula(zero_log(writer.options.base))))
    return Paragraph(words.join(opening))


def method(writer: Writer) -> Section:
    words = writer.words
    rounding = words.line(
        "carrying" if writer.options.carry else "rounding", n=writer.options.places
    )
    blocks = (
        principle(writer),
        *formulas(writer),
        *(chi_square.about(writer) if writer.options.chi_square else ()),
        Bullets((*conventions(writer), rounding)),
    )
    return Section(words.line("method"), blocks)


def formulas(writer: Writer) -> Iterator[Block]:
    """The general formulas, and what their names stand for."""
    on_known = writer.has_missing and writer.rules.gap_rows != "best-side"
    yield Equations(tuple(definitions(writer, on_known)))
    yield Paragraph(writer.words.join(_names(writer)))


def conventions(writer: Writer) -> tuple[Line, ...]:
    missing = _missing_values(writer, writer.has_missing)
    return (*_splits(writer), *missing, *_limits(writer), *_stops(writer))


def _aim(writer: Writer) -> Line:
    key = "by filtered ratio" if writer.criterion.filters_by_mean else writer.by_criterion("by")
    penalties = {"l2": writer.rules.reg_lambda, "l1": writer.rules.reg_alpha}
    return writer.words.line(key, **{name: decimal_text(p) for name, p in penalties.items()})


def _rule_set(writer: Writer) -> Line:
    words, rules = writer.words, writer.rules
    name = words.text(f"rules {rules.name}") if words.has(f"rules {rules.name}") else rules.name
    # A limit on growth, or pruning, leaves the method what it is.
    changes, usual = changed_rules(rules), rules.quirks.for_measurements
    is_variant = "nominal_splits" in changes or changes.get("criterion", usual) != usual
    return words.line("changed rules" if is_variant else "rules", name=name)


def _names(writer: Writer) -> Iterator[Line]:
    words, names, family = writer.words, writer.names, writer.criterion.quantities()
    impurity, index, decrease = (Formula(names.of(quantity)) for quantity in family)
    a = Formula(names.any_attribute)
    yield words.line(f"named {family[0]}", impurity=impurity, index=index, decrease=decrease, a=a)
    if getattr(writer.criterion, "variance", None) == "sample":
        yield words.line("sample variance")
    is_long = len(writer.steps.tree.sample.rows) > MAX_VALUES_WRITTEN
    if is_long and family[0] in FROM_SQUARES:
        yield words.line("from sums", n=MAX_VALUES_WRITTEN, formula=Formula(from_sums(writer)))
    if writer.criterion.is_ratio:
        information, ratio = names.of(Quantity.SPLIT_INFO), names.of(Quantity.GAIN_RATIO)
        yield words.line("named ratio", information=Formula(information), ratio=Formula(ratio))


def _has(writer: Writer, kind: type[Column]) -> bool:
    return any(_kind(column) is kind for column in writer.table.attributes)


def _kind(column: Column) -> type[Column]:
    return next(kind for kind in (Ordinal, Continuous, Nominal) if isinstance(column, kind))


def _splits(writer: Writer) -> Iterator[Line]:
    words, rules, continuous = writer.words, writer.rules, _has(writer, Continuous)
    if _has(writer, Nominal):
        yield words.line(rules.nominal_splits)
    for column in writer.table.attributes:
        if isinstance(column, Ordinal):
            yield words.line("ordinal", name=column.name, levels=" < ".join(column.levels))
    if continuous:
        sentences = [words.line(rules.threshold, t=Formula(boxes.variable("t")))]
        sentences += [words.line("float32")] * (rules.precision == "float32")
        yield words.join(sentences + [words.line("no reuse")] * (not rules.reuse_continuous))
    if rules.scoring.is_ratio:
        if rules.cut_by == "gain" and (continuous or rules.nominal_splits != "multiway"):
            yield words.line("cut by gain")
        if rules.mean_gain_filter and rules.mean_gain_slack:
            yield words.line("slack", slack=decimal_text(rules.mean_gain_slack))
        if rules.mean_gain_filter and rules.many_values is not None:
            yield words.line("many values", share=decimal_text(rules.many_values))
    if rules.mdl_correction and continuous:
        yield words.line("mdl", k=Formula(boxes.variable("n")))


def _missing_values(writer: Writer, missing: bool) -> Iterator[Line]:
    words, rules = writer.words, writer.rules
    shared = missing and rules.gap_rows == "share"
    known = Formula(Names(writer.options.notation, known=True).rows())
    if shared:
        key = "share of sum" if rules.scoring.is_sum else "share"
        sentences = [words.line(key, known=known, rho=Formula(writer.names.of(Quantity.RHO)))]
        if rules.scoring.is_ratio and rules.split_info == "unknown-branch":
            sentences.append(words.line("unknown-branch"))
        if rules.scoring.shown_by_index and not rules.scoring.scales_index:
            sentences.append(words.line("gaps in gini"))
        yield words.join(sentences)
    elif missing and rules.gap_rows == "surrogates":
        yield words.line("scored on known", known=known)
        yield from rpart.surrogate_convention(writer)
    elif missing:
        yield words.line("best-side")
    if rules.class_weight == ("balanced",):
        yield words.line("balanced")
    elif rules.class_weight:
        factors = (factor.rpartition("=") for factor in rules.class_weight)
        each = (words.text("class factor", label=c, factor=f) for c, _, f in factors)
        yield words.line("class factors", factors=words.listed(each))
    if writer.table.weights is not None and not rules.use_weights:
        yield words.line("unweighted")
    weight = boxes.indexed("w", boxes.variable("j"))
    if shared or writer.steps.tree.sample.root_weights is not None:
        yield words.line("weighted", size=Formula(size(writer.names.rows())), w=Formula(weight))


def _limits(writer: Writer) -> Iterator[Line]:
    words, rules = writer.words, writer.rules
    least = Limits.of(writer.steps.tree.sample, rules)
    if least.weight:
        weight, twice = decimal_text(least.weight), decimal_text(2 * least.weight)
        yield words.line("min weight", weight=weight, twice=twice)
    if least.rows > 1:
        yield words.line("min rows", n=least.rows)
    if rules.min_side_share and _has(writer, Continuous):
        yield words.line(
            "side share", share=decimal_text(rules.min_side_share), cap=SIDE_WEIGHT_CAP
        )
    if rules.quirks.random_ties:
        yield words.line("random ties")
    if rules.min_gap and _has(writer, Continuous):
        yield words.line("least distance", distance=decimal_text(rules.min_gap))
    if rules.tolerance:
        yield words.line("tolerance", tolerance=decimal_text(rules.tolerance))


def _stops(writer: Writer) -> Iterator[Line]:
    words, rules = writer.words, writer.rules
    other_base = writer.options.base != 2 and rules.scoring.in_bits
    unit = words.text("in bits") if other_base else ""
    if rules.min_impurity:
        name = Formula(writer.names.of(rules.scoring.impurity_name))
        yield words.line(
            "min impurity", name=name, least=decimal_text(rules.min_impurity), unit=unit
        )
    if rules.min_cv:
        name = Formula(writer.names.of(Quantity.CV))
        yield words.line("min cv", name=name, least=decimal_text(rules.min_cv))
    if rules.min_split_rows > 2:
        yield words.line("min split rows", n=rules.min_split_rows)
    if rules.max_depth is not None and rules.max_depth < len(writer.table):
        yield words.line("max depth", n=rules.max_depth)
    if rules.min_gain and rules.scoring.is_ratio:
        yield words.line("min ratio", least=decimal_text(rules.min_gain))
    elif rules.min_gain:
        yield words.line("min gain", least=decimal_text(rules.min_gain), unit=unit)
    elif not rules.split_zero_gain:
        yield words.line("positive gain")
    if rules.min_decrease:
        yield words.line("min decrease", least=decimal_text(rules.min_decrease), unit=unit)
