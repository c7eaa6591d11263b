//! What is on a slide and what is kept off it, a beat's own system, and the answers that count as right.

use super::tests::{FIRST, faults, with_settings};
use super::*;
use crate::plots::PlotKind;

const SLIDES: &str = include_str!("../../../tests/stored/format-1-screen/slides.md");

#[test]
fn every_built_in_lesson_has_short_slides_and_ends_in_what_to_remember() {
    for (builtin, lang) in BUILTINS.iter().flat_map(|builtin| Lang::all().map(move |lang| (builtin, lang))) {
        let lesson = Lesson::builtin(builtin.name, lang).unwrap();
        let long: Vec<String> = lesson.long_slides().iter().map(Error::to_string).collect();
        assert!(long.is_empty(), "{} {lang:?}:\n{}", builtin.name, long.join("\n"));
        assert_eq!(lesson.beats.last().unwrap().role, BeatRole::Remember, "{} {lang:?}", builtin.name);
    }
}

#[test]
fn the_stored_sample_has_each_part_and_its_numbers_are_checked_in_all_of_them() {
    let lesson = Lesson::parse(SLIDES).unwrap();
    assert_eq!(faults(&lesson), [""; 0]);
    let (opening, conclusion) = lesson.beats[1].opening_and_conclusion();
    assert!(
        opening.ends_with("true curve.") && conclusion.starts_with("Euler reaches") && conclusion.ends_with("time.")
    );
    assert_eq!((&*lesson.beats[1].more, &*lesson.beats[1].notes), ("Each step loses 5 m.", "Ask for a show of hands."));
    assert_eq!(lesson.beats[2].opening_and_conclusion(), ("", &*lesson.beats[2].markdown));
    assert_eq!((lesson.beats[4].role, &*lesson.beats[4].heading), (BeatRole::Remember, "Euler lags"));
    assert_eq!(faults(&Lesson::parse(&SLIDES.replace("loses 5", "loses 6")).unwrap()).len(), 1);

    let beat = &Lesson::parse("## 记住：甲\n乙\n### 详解\n丁\n### 结论\n丙").unwrap().beats[0];
    assert_eq!((beat.role, beat.opening_and_conclusion(), &*beat.more), (BeatRole::Remember, ("乙", "丙"), "丁"));
}

#[test]
fn a_result_under_an_answer_stays_a_part_of_it_and_a_question_never_waits() {
    let text = "## Q\nWhy?\n```springlab\nplay_to = 3\n```\n### Answer\nSo.\n#### Result\n2<!--= 1 + 1 -->";
    let beat = &Lesson::parse(text).unwrap().beats[0];
    assert_eq!(beat.opening_and_conclusion(), ("Why?", ""));
    assert!(beat.exercise.as_ref().unwrap().check("2").unwrap());
}

#[test]
fn each_edition_prints_its_parts_in_order() {
    let lesson = Lesson::parse(SLIDES).unwrap();
    let all =
        ["Where does", "Galileo", "Watch the gap", "reaches only", "loses 5", "of hands", "interpolate", "add up"];
    for (edition, left_out) in
        [(Edition::Answers, &[][..]), (Edition::Handout, &["of hands", "interpolate"]), (Edition::Worksheet, &all[1..])]
    {
        let mut text = String::new();
        handout(&lesson, edition, &[HandoutFormat::Markdown], &Progress::default(), &mut |name, bytes| {
            if name.ends_with(".md") {
                text = String::from_utf8_lossy(bytes).into_owned();
            }
            Ok(())
        })
        .unwrap();
        assert!(all.iter().all(|words| text.contains(words) != left_out.contains(words)), "{text}");
        assert!(all.iter().filter_map(|words| text.find(words)).is_sorted(), "{text}");
    }
}

#[test]
fn a_long_slide_is_named_by_its_line() {
    let lines = |slide: String| {
        let rest = ["More", "Answer", "Speaker notes"].map(|part| format!("### {part}\n{}\n", "word ".repeat(60)));
        let lesson = Lesson::parse(&format!("## One\n\n## Two\n{slide}\n{}", rest.concat())).unwrap();
        lesson.long_slides().iter().filter_map(Error::line).collect::<Vec<usize>>()
    };
    for (piece, most) in [("word, ", 50), ("$a + b = c$ ", 50), ("字，", 90)] {
        assert_eq!((lines(piece.repeat(most)), lines(piece.repeat(most + 1))), (vec![], vec![3]), "{piece}");
    }
    assert_eq!(lines(format!("{0}\n### Result\n{0}", "word ".repeat(26))), [3]);
}

#[test]
fn any_kind_of_system_replaces_any_other() {
    let systems = [
        ("equations = \"y' = -y; y(0) = 1\"", "equations"),
        ("equations = \"q'' = -q; q(0) = 1; q'(0) = 0\"", "equations"),
        ("oscillator = { omega = 2, x0 = 1 }", "oscillator"),
        ("chain = { count = 3, stiffness = 1 }", "chain"),
        ("cloth = { columns = 3, rows = 3, stiffness = 1 }", "cloth"),
        ("[[particle]]\nposition = [0, 1]", "particle"),
    ];
    for builtin in ["oscillator", "ball", "pendulum"] {
        for ((first, _), (second, kind)) in systems.iter().flat_map(|first| systems.map(|second| (first, second))) {
            let blocks = [&format!("scenario = '{builtin}'"), *first, second];
            let text = blocks.map(|block| format!("## Beat\n```springlab\n{block}\n```\n")).concat();
            let lesson = Lesson::parse(&text).unwrap_or_else(|error| panic!("{text}{error}"));
            assert!(lesson.beats[2].scenario.has_key(kind), "{text}");
        }
    }
}

#[test]
fn new_equations_have_a_view_and_methods_that_suit_them() {
    let text = "## A\n```springlab\nmethods = ['verlet', 'rk4']\nshow = ['drift']\ndt = 0.25\n```\n\
        ## B\n```springlab\nkeep = true\nequations = \"y' = -y; y(0) = 1\"\n```\n0.368<!--= y t=1 -->";
    let lesson = Lesson::parse(text).unwrap();
    let Beat { scenario, view, .. } = &lesson.beats[1];
    assert_eq!((scenario.lanes().len(), &*scenario.lanes()[0].id(), scenario.dt()), (1, "rk4", 0.25));
    assert!(!view.rows.contains(&PlotKind::Drift) && faults(&lesson).is_empty() && scenario.kept().len() == 1);

    let error = with_settings("dt = 0.1\nequations = '''\ny(0) = 1\ny' = -y +\n'''").unwrap_err();
    assert_eq!(error.line(), Some(FIRST + 3), "{error}");
}

#[test]
fn the_inspected_method_carries_over_and_its_line_does_not() {
    let text = "## A\n```springlab\nview.inspector = { method = 'explicit-euler', line = 2 }\n```\n## B\n";
    let beats = Lesson::parse(text).unwrap().beats;
    assert_eq!((beats[0].view.inspector.line, beats[1].view.inspector.line), (Some(2), None));
    assert_eq!(beats[1].view.inspector.method.as_deref(), Some("explicit-euler"));
}

fn exercise(settings: &str, answer: &str) -> Exercise {
    let text = format!("## Q\nHow many steps?\n```springlab\n{settings}\n```\n### Answer\n{answer}");
    Lesson::parse(&text).unwrap().beats.remove(0).exercise.unwrap()
}

#[test]
fn an_answer_may_carry_any_unit_of_the_right_kind() {
    for (answer, right, wrong, refused) in [
        ("7<!--= 7 --> ms. So", &["7", "7 ms", "7ms", "0.007 s", "7e-3s", "7 毫秒"][..], &["7 s", "0.007"][..], "7 m"),
        ("**10**<!--= 10 --> m/s, as", &["36 km/h", "20/2 metres per second"], &["10 km/h"], "10 m/s²"),
        ("600<!--= 600 --> N·s。", &["600 kg m/s", "600 N·s", "0.6 kN*s"], &["60 N s"], "600 N"),
        ("90<!--= 90 -->°", &["pi/2 rad", "90°", "90 degrees"], &["90 rad"], "90 s"),
        ("25<!--= 25 --> frames per second, as", &["25 frames per second", "about 25"], &["30 frames"], "25 m"),
        ("650<!--= 650 -->. So", &["650 steps"], &["65 steps"], "650 s"),
    ] {
        let exercise = exercise("", answer);
        for (typed, is_right) in right.iter().map(|typed| (typed, true)).chain(wrong.iter().map(|typed| (typed, false)))
        {
            assert_eq!(exercise.check(typed), Ok(is_right), "{typed}");
        }
        assert!(exercise.check(refused).is_err(), "{refused}");
    }
    assert!(exercise("", "7<!--= 7 --> ms").check("seven").unwrap_err().help().unwrap().contains("in ms"));
}

#[test]
fn an_answer_is_right_to_two_digits_or_more_unless_the_question_has_a_tolerance() {
    for (settings, result, typed, is_right) in [
        ("", "14363", "14000", true),
        ("", "14363", "1.4e4", true),
        ("", "14363", "15000", false),
        ("", "14363", "10000", false),
        ("", "14363", "1.40e4", false),
        ("", "495", "500", false),
        ("", "0.375", "0.38", true),
        ("", "0.375", "0.37", false),
        ("", "-1.24", "−1.2", true),
        ("", "-1.24", "1.2", false),
        ("tolerance = 0.001", "98.4", "98", false),
    ] {
        assert_eq!(exercise(settings, &format!("So {result}<!--= {result} -->")).check(typed), Ok(is_right), "{typed}");
    }
}
