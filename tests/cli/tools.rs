//! What real commands write, in the tools that it is written for: pdfLaTeX, matplotlib and poppler.
//!
//! Where a tool is missing its tests are skipped, unless the variable `CI` is set.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::Desk;

fn succeeds(program: &str, arguments: &[&str]) -> bool {
    Command::new(program).args(arguments).output().is_ok_and(|output| output.status.success())
}

fn is_there(tool: &str, is_found: bool) -> bool {
    if !is_found {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        eprintln!("skipped: {tool} is not installed");
    }
    is_found
}

pub(crate) fn has_tex() -> bool {
    is_there("pgfplots", succeeds("kpsewhich", &["pgfplots.sty"]))
        && is_there("poppler", succeeds("pdftotext", &["-v"]))
}

/// The system's own comes first, since its matplotlib is the oldest that people are likely to have.
pub(crate) fn python() -> Option<&'static str> {
    let found =
        ["/usr/bin/python3", "python3"].into_iter().find(|python| succeeds(python, &["-c", "import matplotlib"]));
    is_there("matplotlib", found.is_some()).then_some(found)?
}

/// What a tool that must succeed prints.
#[track_caller]
fn run_in(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).env("MPLBACKEND", "agg").output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let ending = &printed[printed.floor_char_boundary(printed.len().saturating_sub(1500))..];
    assert!(output.status.success(), "{program}: {ending}");
    printed
}

/// Compiles a document, and gives the text of each page.
#[track_caller]
fn compile(folder: &Path, file: &str) -> Vec<String> {
    run_in(folder, "pdflatex", &["-interaction=nonstopmode", "-halt-on-error", "-jobname=compiled", file]);
    let log = String::from_utf8_lossy(&std::fs::read(folder.join("compiled.log")).unwrap()).into_owned();
    let is_a_fault = |line: &&str| line.contains("springlab Warning") || line.contains("Missing character");
    assert_eq!(log.lines().find(is_a_fault), None);
    let text = run_in(folder, "pdftotext", &["-raw", "compiled.pdf", "-"]);
    text.split_terminator('\x0c').map(str::to_owned).collect()
}

/// Sets each figure on a page of a plain article, as the manual says to, and gives the text of each.
#[track_caller]
fn pages_of(desk: &Desk, figures: &[String]) -> Vec<String> {
    let include = |file: &String| match file.ends_with(".tex") {
        true => format!("\\begin{{figure}}\\input{{{file}}}\\end{{figure}}\\clearpage\n"),
        false => format!("\\includegraphics{{{file}}}\\clearpage\n"),
    };
    let body: String = figures.iter().map(include).collect();
    // The paper is wide enough for a slide, since poppler reads nothing beyond its edge.
    let preamble = r"\documentclass{article}\usepackage{pgfplots}\pagestyle{empty}\paperwidth=45cm";
    desk.write("page.ltx", &format!("{preamble}\n\\begin{{document}}\n{body}\\end{{document}}\n"));
    let pages = compile(&desk.path(""), "page.ltx");
    assert_eq!(pages.len(), figures.len());
    pages
}

/// Runs each script as `python SCRIPT FILE` does, in one process to save time, and gives the text of each figure.
/// A warning of matplotlib's, such as that the layout has collapsed or that a glyph is missing, is a failure.
#[track_caller]
fn drawn_by(python: &str, desk: &Desk, scripts: &[String]) -> Vec<String> {
    const DRIVER: &str = "import runpy, sys, warnings
import matplotlib.pyplot as plt
warnings.simplefilter('error', UserWarning)
plt.rcParams['svg.fonttype'] = 'none'
for script in sys.argv[1:]:
    print(script)
    sys.argv = [script, script + '.svg']
    runpy.run_path(script, run_name='__main__')
    plt.close('all')";
    let arguments: Vec<&str> = ["-c", DRIVER].into_iter().chain(scripts.iter().map(String::as_str)).collect();
    run_in(&desk.path(""), python, &arguments);
    let text = |script: &String| {
        let svg = String::from_utf8(desk.read(&format!("{script}.svg"))).unwrap();
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(&svg, options).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text") || node.has_tag_name("tspan"));
        texts.filter_map(|node| node.text()).collect::<String>()
    };
    scripts.iter().map(text).collect()
}

/// Writes a figure of every kind that `springlab list` names, and then some with other contents. Each has Verlet in it.
fn every_kind(desk: &Desk, extension: &str) -> Vec<String> {
    let list = desk.ok("list");
    let kinds = list.split_once("Plot kinds\n").unwrap().1.lines().map(|line| line.split_whitespace().next().unwrap());
    let of_kind = |kind: &str| match kind {
        "path" => "elastic-pendulum --duration 2 --kind path".to_owned(),
        "profile" => "heat --methods euler,rk4 --name rk4:Verlet --kind profile".to_owned(),
        "formula" => "oscillator --y kinetic --y potential".to_owned(),
        "step-size" => "oscillator --methods rk45,verlet@tol=1e-2 --kind step-size".to_owned(),
        "phase-lag" | "shadow-energy" => format!("undamped --duration 2 --kind {kind}"),
        "stability-region" => {
            "oscillator --methods rk4,implicit-euler --name rk4:Verlet --kind stability-region".to_owned()
        }
        kind => format!("oscillator --kind {kind}"),
    };
    let others = [
        "oscillator --rows scene,position,phase --update-rules --caption --title Lanes --style slides",
        "oscillator --kind drift --y-scale symlog --legend left --style print",
        "oscillator --kind position --legend bottom --title Title --caption",
        "pendulum --duration 2 --rows scene,phase,drift --legend top-right",
        "cloth --set cloth.rows=4 --set track=c1r1 --steps 9 --methods verlet,rk4 --kind scene",
        "cloth --set cloth.rows=4 --set track=c1r1 --steps 9",
        "predator-prey --methods rk4,heun --name rk4:Verlet --duration 5 --rows x,y,phase",
        "predator-prey --methods rk4 --name rk4:Verlet --duration 5",
        "neuron --name rk4:Verlet --dt 4",
        "neuron --name rk4:Verlet --at events",
        "three-body --kind path",
        "bounce --set walls.contact=put-back --duration 1",
        "oscillator --dt 0.05 --keep dt=0.1",
        "oscillator --methods verlet,rk4 --vary damping=0:9:10 --rows position,phase",
        "pendulum --methods verlet --duration 2 --vary equations.theta(0)=1,2 --kind phase --nullclines",
        "oscillator --vary damping=1,2,4 --y smallest(x)",
        "oscillator --kind convergence --norm final",
    ];
    let write = |(index, arguments): (usize, String)| {
        let file = format!("{index}.{extension}");
        desk.ok(&format!("plot {arguments} --out {file}"));
        file
    };
    kinds.map(of_kind).chain(others.map(String::from)).enumerate().map(write).collect()
}

#[track_caller]
fn assert_each_has(texts: &[String], word: &str) {
    for (index, text) in texts.iter().enumerate() {
        assert!(text.contains(word), "figure {index} lacks {word}: {text}");
    }
}

#[test]
fn the_tex_of_every_kind_compiles() {
    if has_tex() {
        let desk = Desk::new();
        assert_each_has(&pages_of(&desk, &every_kind(&desk, "tex")), "Verlet");
    }
}

#[test]
fn the_table_of_errors_compiles_with_a_users_words_as_text() {
    if has_tex() {
        let desk = Desk::new();
        desk.write("my_rule.rule", "x += v*dt");
        desk.ok("errors free-fall --methods euler,linear-damping,my_rule.rule --dt 1 --dt 0.5 --out a.tex");
        let [page] = &pages_of(&desk, &["a.tex".to_owned()])[..] else { panic!() };
        // Euler falls short by a·dt·t/2.
        assert!(
            ["Explicit Euler 1 10 10 5.000", "2.000 1.000", "rule"].iter().all(|part| page.contains(part)),
            "{page}"
        );
    }
}

#[test]
fn the_script_of_every_kind_runs() {
    if let Some(python) = python() {
        let desk = Desk::new();
        assert_each_has(&drawn_by(python, &desk, &every_kind(&desk, "py")), "Verlet");
    }
}

/// The commands of the manual that draw a built-in scenario or typed equations, as their words after `springlab`.
fn plot_commands_of_the_manual() -> Vec<Vec<String>> {
    let lines = crate::manual::commands().into_iter().filter(|line| line.starts_with("springlab plot "));
    let commands: BTreeSet<Vec<String>> = lines
        .map(|line| shlex::split(&line).unwrap().split_off(1))
        .filter(|words| words.iter().any(|word| word == "--out") && !words[1].contains('.'))
        .collect();
    assert!(commands.len() >= 20, "{commands:?}");
    commands.into_iter().collect()
}

#[test]
fn each_figure_of_the_manual_opens_as_it_is_and_as_tex_and_as_a_script() {
    let Some(python) = python().filter(|_| has_tex()) else { return };
    let desk = Desk::new();
    let (mut figures, mut scripts) = (Vec::new(), Vec::new());
    for (index, mut words) in plot_commands_of_the_manual().into_iter().enumerate() {
        let place = words.iter().position(|word| word == "--out").unwrap() + 1;
        let own = Path::new(&words[place]).extension().map(|extension| extension.to_str().unwrap().to_owned());
        // A folder holds every kind, and an animation has a test of its own.
        let Some(own) = own.filter(|own| own != "gif") else { continue };
        // Chinese needs ctex in TeX, and a font of the system's in matplotlib.
        let others: &[&str] = if words.iter().any(|word| word == "zh") { &[] } else { &["tex", "py"] };
        for extension in BTreeSet::from_iter([own.as_str()].into_iter().chain(others.iter().copied())) {
            words[place] = format!("{index}.{extension}");
            desk.ok_quoted(&shlex::try_join(words.iter().map(String::as_str)).unwrap());
            match extension {
                "py" => scripts.push(words[place].clone()),
                "tex" | "pdf" | "png" => figures.push(words[place].clone()),
                _ => {}
            }
        }
    }
    let pages = pages_of(&desk, &figures);
    let with_text = figures.iter().zip(pages).filter(|(file, _)| !file.ends_with(".png")).map(|(_, page)| page);
    // Every figure has numbers on an axis.
    assert_each_has(&with_text.collect::<Vec<String>>(), "0");
    assert_each_has(&drawn_by(python, &desk, &scripts), "0");
}

/// The words of a list in the source, from `const NAME: &str = "…"`.
fn constant<'a>(source: &'a str, name: &str) -> &'a str {
    source
        .split_once(&format!("const {name}: &str = "))
        .unwrap()
        .1
        .split_once('"')
        .unwrap()
        .1
        .split_once("\";")
        .unwrap()
        .0
}

/// A plot with each of these texts as the name of a curve.
fn plots_with_names(desk: &Desk, names: &[String], flags: &str, extension: &str) -> Vec<String> {
    let write = |(index, names): (usize, &[String])| {
        let file = format!("{index}.{extension}");
        let lanes: Vec<String> = (1..=names.len()).map(|substeps| format!("rk4@x{substeps}")).collect();
        let start =
            format!("plot oscillator --steps 2 --kind position --methods {} {flags} --out {file}", lanes.join(","));
        let mut command = desk.command(&start);
        command.args(names.iter().zip(1..).map(|(name, lane)| format!("--name={lane}:{name}")));
        let output = command.output().unwrap();
        assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
        file
    };
    names.chunks(8).enumerate().map(write).collect()
}

#[test]
fn every_command_that_a_formula_may_have_is_known_to_both_tools() {
    let Some(python) = python().filter(|_| has_tex()) else { return };
    let source = include_str!("../../src/figure/math/portable.rs");
    let symbols = constant(source, "SYMBOLS").split_whitespace().filter(|name| !["left", "right"].contains(name));
    let marks = constant(source, "MARKS").split_whitespace().map(|name| format!("\\{name}{{R}}"));
    let others =
        [r"\left(\tfrac12\right)", r"\sqrt[3]{x}", r"\text{a b}", r"\{a\,b\;c\:d\!e\ f\}", r"\|x\| \%", "x'_0", "ω²"];
    let parts: Vec<String> =
        symbols.map(|name| format!("\\{name}")).chain(marks).chain(others.map(String::from)).collect();
    let formulas: Vec<String> = parts.chunks(6).map(|parts| format!("$a {} b$", parts.join(" "))).collect();
    let desk = Desk::new();
    assert_each_has(&pages_of(&desk, &plots_with_names(&desk, &formulas, "--math", "tex")), "time");
    for font in ["sans", "serif"] {
        let scripts = plots_with_names(&desk, &formulas, &format!("--math --font {font}"), "py");
        assert_each_has(&drawn_by(python, &desk, &scripts), "time");
    }
}

#[test]
fn pdflatex_sets_every_character_that_springlab_gives_no_warning_for() {
    if !has_tex() {
        return;
    }
    let desk = Desk::new();
    let source = include_str!("../../src/figure/write/tex_text.rs");
    let listed = ["TEXT", "MATHS", "NATIVE", "ONLY_IN_T1"].map(|name| constant(source, name)).concat();
    let characters: Vec<char> = listed.chars().filter(|character| !character.is_ascii()).chain('!'..='~').collect();
    let mut names: Vec<String> = characters.chunks(24).map(String::from_iter).collect();
    names.push("Ǎ ẍ ṣ v\u{307} x\u{304} θ\u{308} x₀ 10⁻⁶ \\end{axis} ]]> ^^M".to_owned());
    pages_of(&desk, &plots_with_names(&desk, &names, "", "tex"));

    let page = pages_of(&desk, &plots_with_names(&desk, &["Łukasz Erdős © «a»".to_owned()], "", "tex")).concat();
    assert!(["ukasz", "Erd"].iter().all(|word| page.contains(word)) && !page.contains('?'), "{page}");
    let warning = desk.run("plot oscillator --kind position --title 能量é --out a.tex").err;
    assert!(warning.contains("pdfLaTeX cannot set 能 量,"), "{warning}");
}

#[test]
fn a_handout_a_worksheet_and_the_answers_compile() {
    if !has_tex() {
        return;
    }
    for (flags, file, words) in [
        ("3", "03-hooke-handout.tex", "Hooke"),
        ("19 --worksheet", "19-orbits-worksheet.tex", "orbit"),
        ("9 --answers", "09-verlet-answers.tex", "Verlet"),
    ] {
        let desk = Desk::new();
        desk.ok(&format!("lessons export {flags} --format tex --out ."));
        assert!(compile(&desk.path(""), file).concat().contains(words), "{file}");
    }
}

#[test]
fn an_authors_commands_stay_text_in_a_handout() {
    let prose = r"50% & \\input{x} $\input{y}$ `a_b  ω` Łódź, «déjà» $$\begin{pmatrix}1&2\end{pmatrix}$$

- [first]
  1. > - - - deep

| a | b |
|-|-|
| [c] | $x^2$ |";
    let desk = Desk::new();
    desk.write("my lesson 50%.md", &format!("# 100% #1\n## A & $B$\n{prose}"));
    desk.ok_quoted("lessons export 'my lesson 50%.md' --format tex --out .");
    let tex = String::from_utf8(desk.read("my lesson 50%-handout.tex")).unwrap();
    assert!(!tex.contains(r"\input"));
    if has_tex() {
        desk.write("a.tex", &tex);
        assert!(compile(&desk.path(""), "a.tex").concat().contains("input{x}"));
    }
}
