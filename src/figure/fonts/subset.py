#!/usr/bin/env python3
"""Rebuilds the bundled fonts from Debian's fonts-noto-core, fonts-noto-mono and fonts-noto-cjk.

    pip install fonttools && python3 src/figure/fonts/subset.py

Kerning and ligatures are dropped, so the width of a string is the sum of its
advances in the window and in every export format alike.
"""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.roundTools import otRound
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

HERE: Path = Path(__file__).parent
NOTO: Path = Path("/usr/share/fonts/truetype/noto")
CJK: Path = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
SIMPLIFIED_CHINESE_FACE: int = 2


def span(*ranges: tuple[int, int]) -> set[int]:
    return {code for low, high in ranges for code in range(low, high + 1)}


LATIN: set[int] = span((0x20, 0x7E), (0xA0, 0x17F), (0x391, 0x3C9), (0x2010, 0x209C)) | {
    ord(c) for c in "ẋẍẏⱼᵢᵀᵏ⅓⅔⅙�−"
}
CYRILLIC: set[int] = span((0x400, 0x45F))
SYMBOLS: set[int] = span((0x2190, 0x2199)) | {
    ord(c) for c in "∂∆∇∈∑∓∗∘∙√∝∞∠∫∼≈≠≡≤≥≪≫⋅⋯⇒⇔⇧↵↺↻⏮⏭⏴⏵⏶⏷⏸⏹■□▲△▴▶▷▸▼▽▾◀◁◂◆◇○●◐★☰⚠✓✔✕✗✖✂⌘◻"
}


def gb2312() -> set[int]:
    """Both levels of GB 2312, with its punctuation and the full-width forms."""
    rows: list[int] = [0xA1, 0xA3, *range(0xB0, 0xF8)]
    text: str = "".join(
        bytes([row, cell]).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF)
    )
    return {ord(c) for c in text if ord(c) >= 0x3000}


def build(file: str, family: str, style: str, sources: list[TTFont], wanted: set[int], grid: int = 1) -> None:
    """Writes a TrueType font that takes each character from the first source that has it.

    Points are put on a grid of this many thousandths of an em. A coarser one compresses better.
    """
    glyphs: dict[str, object] = {".notdef": None}
    advances: dict[str, int] = {}
    characters: dict[int, str] = {}

    def copy(source: TTFont, old: str, new: str) -> None:
        shapes = source.getGlyphSet()
        outline: DecomposingRecordingPen = DecomposingRecordingPen(shapes)
        shapes[old].draw(outline)
        pen: TTGlyphPen = TTGlyphPen(None)
        outline.replay(Cu2QuPen(pen, 1.0, reverse_direction="CFF " in source))
        glyphs[new] = pen.glyph(round=lambda value: grid * otRound(value / grid))
        advances[new] = shapes[old].width

    copy(sources[0], ".notdef", ".notdef")
    for source in sources:
        available: dict[int, str] = source.getBestCmap()
        for code in sorted(wanted & available.keys() - characters.keys()):
            characters[code] = f"uni{code:04X}"
            copy(source, available[code], characters[code])

    builder: FontBuilder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(characters)
    builder.setupGlyf(glyphs)
    table = builder.font["glyf"]
    builder.setupHorizontalMetrics({n: (w, getattr(table[n], "xMin", 0)) for n, w in advances.items()})
    builder.setupHorizontalHeader(ascent=980, descent=-280)
    builder.setupNameTable(
        {
            "copyright": "; ".join(dict.fromkeys(s["name"].getDebugName(0) for s in sources)),
            "familyName": family,
            "styleName": style,
            "uniqueFontIdentifier": file,
            "fullName": f"{family} {style}",
            "psName": file,
            "version": "Version 1.0",
            "licenseDescription": "SIL Open Font License, Version 1.1",
        },
        mac=False,
    )
    bold: bool = style == "Bold"
    builder.setupOS2(
        version=4, fsType=0, usWeightClass=700 if bold else 400, fsSelection=0x20 if bold else 0x40,
        sTypoAscender=980, sTypoDescender=-280, usWinAscent=980, usWinDescent=280,
        sCapHeight=714, sxHeight=536,
    )
    builder.setupPost(keepGlyphNames=False)
    builder.updateHead(macStyle=int(bold), created=3_600_000_000, modified=3_600_000_000)
    builder.font.recalcTimestamp = False
    builder.save(HERE / f"{file}.ttf")


def main() -> None:
    def noto(name: str) -> TTFont:
        return TTFont(NOTO / f"NotoSans{name}.ttf")

    symbols: list[TTFont] = [noto("Symbols2-Regular"), noto("Math-Regular"), noto("Symbols-Regular")]
    text: set[int] = LATIN | CYRILLIC | SYMBOLS
    build("SpringlabSans-Regular", "Springlab Sans", "Regular", [noto("-Regular"), *symbols], text)
    build("SpringlabSans-Bold", "Springlab Sans", "Bold", [noto("-Bold"), *symbols], text)
    build("SpringlabMono-Regular", "Springlab Mono", "Regular", [noto("Mono-Regular")], LATIN)
    chinese: TTFont = TTFont(CJK, fontNumber=SIMPLIFIED_CHINESE_FACE)
    build("SpringlabCJK-Regular", "Springlab CJK", "Regular", [chinese], gb2312(), grid=3)


if __name__ == "__main__":
    main()
