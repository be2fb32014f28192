"""Draws verify/reports/formulas/math.woff. Run it with fontTools installed.

A browser lays out MathML by the MATH table of the first font, and stretches only that font's
brackets. Few readers have such a font, so pages carry this one. It holds the measures and the
signs; letters and digits come from the next font.
"""

from math import pi, sin
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.otlLib.builder import buildMathTable
from fontTools.pens.ttGlyphPen import TTGlyphPen

AXIS, RULE = 255, 48
"""The height of a minus sign and of a fraction's bar, and their thickness, in 1/1000 em."""
HEIGHTS = (900, 1200, 1500, 1800, 2100, 2500, 3000, 3600, 4400)
CONSTANTS = {
    "ScriptPercentScaleDown": 72,
    "ScriptScriptPercentScaleDown": 60,
    "DisplayOperatorMinHeight": 1300,
    "AxisHeight": AXIS,
    "AccentBaseHeight": 450,
    "SubscriptShiftDown": 190,
    "SubscriptTopMax": 380,
    "SuperscriptShiftUp": 380,
    "SuperscriptShiftUpCramped": 320,
    "SuperscriptBottomMin": 120,
    "SuperscriptBaselineDropMax": 380,
    "SuperscriptBottomMaxWithSubscript": 380,
    "SubSuperscriptGapMin": 150,
    "SpaceAfterScript": 40,
    "LowerLimitGapMin": 120,
    "LowerLimitBaselineDropMin": 550,
    "FractionRuleThickness": RULE,
    "FractionNumeratorShiftUp": 400,
    "FractionNumeratorDisplayStyleShiftUp": 430,
    "FractionNumeratorGapMin": 80,
    "FractionNumDisplayStyleGapMin": 130,
    "FractionDenominatorShiftDown": 350,
    "FractionDenominatorDisplayStyleShiftDown": 590,
    "FractionDenominatorGapMin": 80,
    "FractionDenomDisplayStyleGapMin": 130,
    "OverbarVerticalGap": 100,
    "RadicalRuleThickness": RULE,
    "RadicalVerticalGap": 100,
    "RadicalDisplayStyleVerticalGap": 140,
    "RadicalExtraAscender": 60,
}


def glyph(width, *outlines):
    """An outline is a list of points. Those with a third item steer a curve and lie off it."""
    pen = TTGlyphPen(None)
    for first, *rest in outlines:
        pen.moveTo(first)
        steering = []
        for x, y, *is_off in rest:
            if is_off:
                steering.append((x, y))
            elif steering:
                pen.qCurveTo(steering.pop(), (x, y))
            else:
                pen.lineTo((x, y))
        pen.closePath()
    return round(width), pen.glyph()


def bracket(height, is_left):
    width, half = 250 + height * 0.09, height / 2
    tip, outer, inner = width - 45, 60, 118 + height * 0.012
    points = [(tip, -half), (outer, -0.56 * half, 0), (outer, 0), (outer, 0.56 * half, 0)]
    points += [(tip, half), (tip + 14, half - 16), (inner, 0.54 * half, 0), (inner, 0)]
    points += [(inner, -0.54 * half, 0), (tip + 14, 16 - half)]
    return glyph(width, [(x if is_left else width - x, AXIS + y, *off) for x, y, *off in points])


def radical(height):
    width, hook = 600 + height * 0.06, min(height * 0.5, 800)
    points = [(30, hook - 90), (165, hook), (335, 150), (width - 30, height), (width + 10, height)]
    points += [(width + 10, height - RULE), (330, 0), (295, 0), (105, hook - 90), (48, hook - 120)]
    return glyph(width, [(x, y - 200) for x, y in points])


def sigma(size):
    upper = [(78, 26), (75, 26), (70, 39), (62, 45), (20, 45), (49, 2)]
    lower = [(17, -40), (63, -40), (72, -35), (78, -23), (81, -23), (75, -50), (5, -50), (5, -47)]
    points = [(5, 50), (74, 50), *upper, *lower, (39, -3), (5, 47)]
    return glyph(size * 0.86, [(x * size / 100, AXIS + y * size / 100) for x, y in points])


def stroke(x, y, u, v):
    """A straight line of the rule's thickness, about the middle of an operator."""
    scale = RULE / 2 / abs(complex(u - x, v - y))
    a, b = (y - v) * scale, (u - x) * scale
    corners = [(x + a, y + b), (u + a, v + b), (u - a, v - b), (x - a, y - b)]
    return [(310 + x, AXIS + y) for x, y in corners]


def wave(y):
    middle = [(50 + 520 * n / 16, AXIS + y + 50 * sin(n * pi / 8)) for n in range(17)]
    return [(x, y + 26) for x, y in middle] + [(x, y - 26) for x, y in reversed(middle)]


def font():
    bar = stroke(-260, 0, 260, 0)
    signs = {
        " ": glyph(250),
        "−": glyph(620, bar),
        "+": glyph(620, bar, stroke(0, -260, 0, 260)),
        "×": glyph(620, stroke(-190, -190, 190, 190), stroke(-190, 190, 190, -190)),
        "=": glyph(620, stroke(-260, 100, 260, 100), stroke(-260, -100, 260, -100)),
        "≈": glyph(620, wave(105), wave(-105)),
    }
    stretchy = {
        "(": {height: bracket(height, True) for height in HEIGHTS},
        ")": {height: bracket(height, False) for height in HEIGHTS},
        "√": {height: radical(height) for height in HEIGHTS},
        "∑": {size: sigma(size) for size in (950, 1300)},
    }
    glyphs = {".notdef": glyph(500)} | {f"u{ord(sign):04X}": signs[sign] for sign in signs}
    names, variants = {ord(sign): f"u{ord(sign):04X}" for sign in signs}, {}
    for sign, sizes in stretchy.items():
        named = [(f"u{ord(sign):04X}.{size}", size) for size in sizes]
        glyphs |= {name: sizes[size] for name, size in named}
        names[ord(sign)] = named[0][0]
        variants[named[0][0]] = named
    builder = FontBuilder(1000)
    builder.updateHead(created=3_900_000_000, modified=3_900_000_000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: outline for name, (_, outline) in glyphs.items()})
    builder.setupHorizontalMetrics({name: (width, g.xMin) for name, (width, g) in glyphs.items()})
    builder.setupHorizontalHeader(ascent=780, descent=-220)
    builder.setupNameTable({"familyName": "Verify Math", "styleName": "Regular"}, mac=False)
    builder.setupOS2(sTypoAscender=780, sTypoDescender=-220, usWinAscent=780, usWinDescent=220)
    builder.font["OS/2"].fsType, builder.font["OS/2"].sxHeight = 0, 450
    builder.setupPost(keepGlyphNames=False, underlineThickness=RULE)
    # Browsers drop a MATH table that lacks any of its three parts, so one glyph has an entry.
    slants = {names[ord("∑")]: 0}
    buildMathTable(builder.font, CONSTANTS, slants, vertGlyphVariants=variants)
    builder.font.flavor = "woff"
    return builder.font


if __name__ == "__main__":
    font().save(Path(__file__).parents[1] / "verify" / "reports" / "formulas" / "math.woff")
