//! Layout and the writers, on whole figures.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::samples::{self, AWKWARD};
use super::*;
use crate::base::error::ErrorKind;
use crate::base::progress::Progress;

fn window(figure: &Figure) -> Drawing {
    lay_out(figure, [800.0, 560.0], &Style::new(Theme::Light, 14.0))
}

fn small() -> Page {
    Page { size: "320x200".parse().ok(), ..Page::default() }
}

fn texts(drawing: &Drawing) -> Vec<&Text> {
    drawing.items.iter().filter_map(|item| if let Item::Text(text) = item { Some(text) } else { None }).collect()
}

fn curves(drawing: &Drawing) -> Vec<(&Vec<Vec<Point>>, &Stroke)> {
    let curve = |item| {
        if let &Item::Lines { ref paths, ref stroke, series: Some(_) } = item { Some((paths, stroke)) } else { None }
    };
    drawing.items.iter().filter_map(curve).collect()
}

fn plot(series: impl IntoIterator<Item = Series>) -> Figure {
    Figure::single(series.into_iter().fold(Panel::new(Axis::new("x"), Axis::new("y")), Panel::with))
}

/// Every mark is finite and on the page, and no two texts overlap.
fn assert_tidy(drawing: &Drawing, name: &str) {
    let page = Rect::new([0.0; 2], drawing.size);
    for item in &drawing.items {
        let points = match item {
            Item::Lines { paths, .. } | Item::Area { rings: paths, .. } => paths.concat(),
            Item::Markers { centres, .. } => centres.clone(),
            Item::Mesh(quads) => quads.iter().flat_map(|quad| quad.0).collect(),
            Item::Text(text) => text.bounds().corners(),
        };
        assert!(points.iter().all(|point| page.contains(*point)), "{name} {:?}: {item:?}", drawing.size);
    }
    let boxes: Vec<_> = texts(drawing).into_iter().map(|text| (text.bounds(), &text.text)).collect();
    for (index, (a, first)) in boxes.iter().enumerate() {
        for (b, second) in &boxes[..index] {
            assert!(!a.overlaps(b), "{name} {:?}: {first:?} overlaps {second:?}", drawing.size);
        }
    }
}

#[test]
fn no_text_overlaps_or_leaves_the_page() {
    for (name, figure) in samples::all() {
        let sizes = [[800.0, 560.0], [300.0, 900.0], [1800.0, 200.0], [64.0, 64.0]];
        let windows = sizes.map(|size| lay_out(&figure, size, &Style::new(Theme::Dark, 14.0)));
        let exports = [Look::Notes, Look::Slides]
            .map(|look| Page { look, ..Page::default() }.sheet(&figure).unwrap().lay_out(&figure));
        for drawing in windows.iter().chain(&exports) {
            assert_eq!(drawing.panels.len(), figure.panels().count(), "{name}");
            assert_tidy(drawing, name);
        }
    }
}

#[test]
fn a_legend_of_two_rows_beside_a_short_title_stays_off_the_frame() {
    let mut figure = samples::drifts().title("Drift");
    if let Layer::Series(series) = &mut figure.columns[0].panels[0].layers[2] {
        series.label.push_str(" (same as the lane before it, exactly)");
    }
    let drawing = Page::default().sheet(&figure).unwrap().lay_out(&figure);
    let last = drawing.items.iter().find_map(|item| match item {
        Item::Text(text) if text.text == "RK4" => Some(text.at[1]),
        _ => None,
    });
    assert!(last.unwrap() + 2.0 < drawing.panels[0].rect.min[1]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_numbers_give_a_tidy_drawing(
        points in prop::collection::vec([prop::num::f64::ANY; 2], 0..8),
        ends in prop::array::uniform4(prop::option::weighted(0.3, prop::num::f64::ANY)),
        scales in prop::array::uniform2(prop_oneof![Just(Scale::Linear), Just(Scale::Log), prop::num::f64::ANY.prop_map(Scale::SymLog)]),
        [equal_aspect, runaway, percent, sorted] in any::<[bool; 4]>(),
        columns in prop::sample::select(vec![1, 4]),
    ) {
        let mut points = points;
        if sorted {
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        }
        let axis = |i: usize| Axis { min: ends[2 * i], max: ends[2 * i + 1], percent, ..Axis::new("a").scale(scales[i]) };
        let panel = Panel { equal_aspect, ..Panel::new(axis(0), axis(1)) }
            .with(Series::line(points.clone(), Ink::Hue(0)).dots(Dots::Every).runaway(runaway))
            .with(Shape::polygon(points, Ink::Muted).runaway(true));
        let drawing = window(&Figure::lanes(vec![Row::own_scales(1.0)], vec![Column::new(vec![panel]); columns]));
        prop_assert_eq!(drawing.panels.len(), columns);
        assert_tidy(&drawing, "random");
    }
}

#[test]
fn five_lanes_keep_their_type_and_line_up() {
    let drawing = window(&samples::lanes(5, 30, 3.0, 3.0));
    assert!(texts(&drawing).iter().all(|text| text.font.size >= 11.0));
    for frame in &drawing.panels {
        let first = drawing.panels.iter().find(|other| other.id.row == frame.id.row).unwrap();
        assert_eq!((frame.rect.min[1], frame.x.range), (first.rect.min[1], first.x.range));
        assert_eq!(frame.y.range == first.y.range, frame.id.row < 2 || frame.id.column == 0);
        assert!(frame.rect.width() > 120.0);
    }
}

#[test]
fn axes_stay_still_as_curves_grow() {
    let frames = |cursor| window(&samples::lanes(5, 30, 3.0, cursor)).panels.into_iter().map(|f| (f.x, f.y));
    assert!(frames(0.0).eq(frames(3.0)));
}

#[test]
fn a_runaway_curve_is_marked_and_neither_sets_the_scale_nor_makes_a_thicket() {
    let wild: Points = (0..=200).map(|n| [f64::from(n), 0.01 * (-2f64).powi(n)]).collect();
    let calm = Series::reference(vec![[0.0, -1.0], [200.0, 1.0]]);
    let drawing = window(&plot([Series::line(wild, Ink::Hue(0)).runaway(true), calm]));
    assert!(drawing.panels[0].y.range[1] < 1.5);
    assert!(curves(&drawing).iter().map(|(paths, _)| paths.len()).sum::<usize>() <= 6);
    assert!(texts(&drawing).iter().any(|text| text.text.ends_with("later 1.61×10⁵⁸")));
}

#[test]
fn a_million_points_make_a_small_file_with_their_peaks() {
    let mut points: Vec<Point> = (0..1_000_000).map(|n| [f64::from(n), f64::from(n % 7) / 6.0]).collect();
    points[123_457][1] = 3.0;
    points[876_543][1] = -2.0;
    let series = Series::line(points, Ink::Hue(1));
    let figure = plot([series, Series::line(vec![[0.0; 2]; 2], Ink::Hue(2))]);
    let drawing = window(&figure);
    let (paths, stroke) = curves(&drawing)[0];
    for peak in [[123_457.0, 3.0], [876_543.0, -2.0], [0.0, 0.0]] {
        assert!(paths[0].contains(&drawing.panels[0].page(peak)), "{peak:?}");
    }
    assert!(stroke.dash.is_empty());
    assert!(write(&figure, &Page::default(), Format::Svg, None).unwrap().len() < 100_000);
}

#[test]
fn a_long_spiral_is_thinned_but_keeps_its_reach() {
    let turn = |n: f64| [(0.6 * n).cos(), (0.6 * n).sin()].map(|part| part * (1.0 - n / 1e5));
    let drawing = window(&plot([Series::line((0..100_000).map(|n| turn(n.into())).collect::<Points>(), Ink::Hue(0))]));
    let kept: Vec<Point> = curves(&drawing)[0].0.concat().into_iter().map(|at| drawing.panels[0].data(at)).collect();
    assert!(kept.len() <= 10_000);
    for ring in 0..20 {
        assert!(kept.iter().any(|[x, y]| (x.hypot(*y) * 20.0) as i32 == ring), "{ring}");
    }
}

#[test]
fn equal_aspect_makes_circles_round() {
    let panel = Panel::new(Axis::new("x").range(0.0, 1.0), Axis::new("y").range(0.0, 5.0)).equal_aspect();
    let frame = &window(&Figure::single(panel)).panels[0];
    let [a, b] = [frame.page([0.0, 0.0]), frame.page([1.0, 1.0])];
    assert!(((b[0] - a[0]) / (a[1] - b[1]) - 1.0).abs() < 1e-9);
}

#[test]
fn svg_keeps_a_title_as_text_and_embeds_its_fonts() {
    let svg = write(&samples::drifts().title(AWKWARD).caption("能量"), &Page::default(), Format::Svg, None).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let title = document.descendants().find(|node| node.has_tag_name("text")).and_then(|node| node.text());
    assert_eq!(title, Some("a < b & 5% _x_ $y$ \\end{axis} ]]> #1 ~^^M \"q\" é ą 😀"));
    // The regular, the bold and the Chinese font, and the upright and italic ones of formulas.
    assert_eq!(svg.matches("@font-face").count(), 5);
}

#[test]
fn every_format_repeats_and_three_carry_the_experiment() {
    let payload = "title = \"]]> 弹簧 </metadata>\"\r\n\0";
    let figure = samples::drifts().title("springlab-experiment:AAAA; 😀");
    for format in Format::ALL {
        let bytes = write(&figure, &small(), format, Some(payload)).unwrap();
        assert!(bytes == write(&figure, &small(), format, Some(payload)).unwrap(), "{format:?}");
        match format {
            Format::Tex | Format::Python | Format::Gif => assert!(extract(&bytes).is_err()),
            _ => assert_eq!(extract(&bytes).unwrap().as_deref(), Some(payload), "{format:?}"),
        }
    }
}

#[test]
fn the_experiment_survives_an_editor_and_its_absence_is_explained() {
    let svg = |payload| String::from_utf8(write(&Figure::default(), &small(), Format::Svg, payload).unwrap()).unwrap();
    let full = svg(Some("dt = 0.1"));
    let resaved = format!("\u{feff}{}", full.replace('\n', "\r\n"));
    let wide: Vec<u8> = resaved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [resaved.as_bytes(), &wide] {
        assert_eq!(extract(bytes).unwrap().as_deref(), Some("dt = 0.1"));
    }
    assert_eq!(extract(b"title = '<svg'").unwrap(), None);
    assert!(extract(svg(None).as_bytes()).unwrap_err().message().contains("does not carry"));
    assert!(extract(&full.as_bytes()[..full.find(';').unwrap() - 8]).unwrap_err().message().contains("damaged"));
}

#[test]
fn an_experiment_that_unpacks_past_the_limit_is_refused() {
    use base64::prelude::*;
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 17 << 20], 1);
    let svg = format!("<svg>springlab-experiment:{};</svg>", BASE64_STANDARD.encode(packed));
    assert!(extract(svg.as_bytes()).unwrap_err().message().contains("limit"));
}

#[test]
fn a_png_has_the_size_and_resolution_asked_for() {
    let page = Page { size: "2x1in".parse().ok(), dpi: Some(127.0), ..Page::default() };
    let bytes = write(&samples::drifts(), &page, Format::Png, None).unwrap();
    let reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    assert_eq!((reader.info().size(), reader.info().pixel_dims.unwrap().xppu), ((254, 127), 5000));
}

#[test]
fn a_gif_has_its_frames_and_can_be_cancelled() {
    let animation = Animation { frames: 3, frames_per_second: 20.0 };
    let progress = Progress::default();
    let frame = |index: usize| Ok(samples::lanes(1, 30, 3.0, index as f64));
    let bytes = gif(&small(), animation, &progress, frame).unwrap();
    let decoder = ::gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    assert_eq!(decoder.repeat(), ::gif::Repeat::Infinite);
    assert_eq!(decoder.into_iter().map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), [5, 5, 155]);
    progress.cancel();
    assert_eq!(gif(&small(), animation, &progress, frame).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn csv_is_exact_and_safe_in_a_spreadsheet() {
    let figure = plot([
        Series::line(vec![[0.0, -0.1], [1.0, f64::NAN]], Ink::Text).label("=1+1"),
        Series::line(vec![[0.0, 1e-20]], Ink::Text).label("a,b"),
    ]);
    let [long, wide] = [long_csv, wide_csv].map(|write| String::from_utf8(write(&figure).unwrap()).unwrap());
    assert_eq!(long, "series,x_quantity,y_quantity,x,y\n'=1+1,x,y,0,-0.1\n'=1+1,x,y,1,\n\"a,b\",x,y,0,1e-20\n");
    assert_eq!(wide, "x,'=1+1: y,\"a,b: y\"\n0,-0.1,1e-20\n1,,\n");
}

#[test]
fn values_that_would_crowd_a_narrow_column_stand_under_one_another_at_full_size() {
    let mut figure = plot([Series::line(vec![[0.0, 0.0], [1.0, 1.0]], Ink::Text)]);
    let values = ["−0.00033 %", "78,000×"].map(|value| [value.to_owned(), "so far".to_owned()]).into();
    figure.columns[0].readout = Some(Readout { values, widest: "−0.00033 %".into(), ..Readout::default() });
    let [wide, narrow] = [1, 6].map(|count| {
        let drawing =
            window(&Figure { across: Some(count), columns: vec![figure.columns[0].clone(); count], ..figure.clone() });
        ["−0.00033 %", "78,000×"]
            .map(|value| (*texts(&drawing).iter().find(|text| text.text == value).unwrap()).clone())
    });
    assert!(wide[0].at[1] == wide[1].at[1] && wide[0].at[0] < wide[1].at[0]);
    assert!(narrow[0].at[0] == narrow[1].at[0] && narrow[0].at[1] < narrow[1].at[1]);
    assert_eq!(narrow[0].font.size, wide[0].font.size);
}

#[test]
fn a_long_cause_of_a_stop_is_shown_whole_in_a_narrow_column_and_the_plots_hold_still() {
    let cause = "stopped at t = 0.95: the implicit equation of the step has no solution nearby";
    let [before, after] = ["", cause].map(|trouble| {
        let mut figure = plot([Series::line(vec![[0.0, 0.0], [1.0, 1.0]], Ink::Text)]);
        let values = vec![["78,000×".to_owned(), "the true energy".to_owned()]; 2];
        figure.columns[0].readout = Some(Readout {
            values,
            trouble: trouble.to_owned(),
            has_stopped: !trouble.is_empty(),
            ..Readout::default()
        });
        window(&Figure { across: Some(6), columns: vec![figure.columns[0].clone(); 6], ..figure })
    });
    let words: Vec<&str> = texts(&after).iter().map(|text| text.text.as_str()).collect();
    assert_eq!(words.join(" ").matches("the implicit equation of the step has no solution nearby").count(), 6);
    assert!(before.panels.iter().zip(&after.panels).all(|(before, after)| before.rect == after.rect));
}
