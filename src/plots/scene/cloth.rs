//! Cloth as a lit sheet, painted from back to front, with its threads coloured by strain.

use glam::{DVec3, Vec3, dvec2};

use super::stage::SCALE_STRIP;
use super::{Options, Scene, parts, space};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{ColourBar, Face, Ink, Label, Mesh, Panel};

/// With more cells than this along a side, threads would hide the sheet, so faces take their colour.
const MOST_THREADED: usize = 32;
/// Strain beyond which a thread no longer bounds a piece of sheet.
const RAGGED: f64 = 2.5;
/// The strain at full colour, for cloth that cannot tear.
const FULL_STRAIN: f64 = 0.2;
/// The most threads drawn of a sheet that has exploded.
const MOST_WRECKAGE: usize = 500;
/// Towards the lamp, in the camera's axes.
const LAMP: DVec3 = DVec3::new(-0.5, 0.33, 0.8);

/// From fully compressed through slack to fully stretched. There is no orange, which is explicit Euler's.
const THREAD: [[u8; 3]; 5] = [[49, 84, 170], [84, 140, 196], [138, 142, 150], [226, 108, 112], [200, 24, 36]];
const SHEET: [[u8; 3]; 5] = [[69, 117, 190], [150, 195, 228], [240, 236, 226], [244, 165, 160], [215, 48, 39]];

const NET: Vec3 = Vec3::splat(255.);

fn bytes(colour: Vec3) -> [u8; 3] {
    [colour.x as u8, colour.y as u8, colour.z as u8]
}

/// Gives a remark if the sheet has exploded.
pub(super) fn draw(scene: &Scene, [columns, rows]: [usize; 2], options: &Options, panel: &mut Panel) -> Option<String> {
    let model = scene.model();
    let stage = scene.stage;
    let world = scene.world();
    let mut views: Vec<DVec3> = (0..columns * rows).map(|index| stage.view(scene.position(index))).collect();
    // The model lists the threads along the rows first, then those down the columns.
    let across = (columns - 1) * rows;
    let threads = &model.springs[..across + columns * (rows - 1)];
    let strain = |(index, spring): (usize, &crate::system::Spring)| {
        let length = || views[spring.ends[0]].distance(views[spring.ends[1]]) / stage.scale();
        world.is_intact(index).then(|| length() / spring.rest_length - 1.0)
    };
    let strains: Vec<Option<f64>> = threads.iter().enumerate().map(strain).collect();
    let full = threads[0].break_above.map(|limit| limit - 1.0).filter(|stretch| *stretch > 0.0).unwrap_or(FULL_STRAIN);
    let [on_threads, on_sheet] = [THREAD, SHEET].map(|colours| StrainScale { colours });
    let is_whole = |thread: usize| strains[thread].is_some_and(|strain| strain < RAGGED);
    let ragged = (0..strains.len()).filter(|&thread| strains[thread].is_some() && !is_whole(thread)).count();
    let exploded = 5 * ragged > strains.len();
    if exploded {
        // Far points are drawn in towards the middle, each by its own amount, so the wreck stays in view.
        let room = 0.85 * stage.half.min_element();
        let far = views.iter().map(|view| view.abs().max_element()).fold(1.0, f64::max);
        for view in &mut views {
            let scaled = *view / far;
            *view = scaled.normalize_or_zero() * room * (scaled.length() * far.min(2.5 * room) / room).tanh()
                - stage.offset.extend(0.0);
        }
    }

    let corners = |cell: usize| [cell, cell + 1, cell + columns + 1, cell + columns];
    let sides = |cell: usize| {
        let top = cell - cell / columns;
        [top, across + cell + 1, top + columns - 1, across + cell]
    };
    let cells = (0..columns * (rows - 1)).filter(|cell| cell % columns + 1 < columns);
    let depth = |cell: usize| (views[cell].z + views[cell + columns + 1].z) as f32;
    let mut order: Vec<(f32, usize)> = cells.map(|cell| (depth(cell), cell)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

    let threaded = columns.max(rows) <= MOST_THREADED;
    // On paper, shade would be taken for strain, so there only the threads have colour.
    let is_a_net = threaded && options.is_a_still;
    let every = if exploded { ragged.div_ceil(MOST_WRECKAGE) } else { 1 };
    // A thread is drawn after the nearer of the two cells beside it.
    let mut waiting = vec![0_u8; threads.len()];
    for thread in order.iter().flat_map(|(_, cell)| sides(*cell)) {
        waiting[thread] += 1;
    }
    let mut faces = Vec::with_capacity(order.len() * if threaded { 3 } else { 1 });
    for (_, cell) in order {
        let corners = corners(cell);
        let sides = sides(cell);
        let whole = sides.map(is_whole);
        let is_sheet = whole == [true; 4];
        if is_sheet {
            let normal = (views[corners[2]] - views[corners[0]]).cross(views[corners[1]] - views[corners[3]]);
            let normal = normal.normalize_or(DVec3::Z);
            // The back is a little darker, so that a fold can be told from a crease.
            let light = (0.62 + 0.42 * normal.dot(LAMP).abs()) * if normal.z < 0.0 { 0.92 } else { 1.0 };
            let strains = sides.iter().filter_map(|&thread| strains[thread]);
            let level =
                strains.fold(0.0, |most: f64, strain| if strain.abs() > most.abs() { strain } else { most }) / full;
            let colour = match threaded {
                _ if is_a_net => NET * (0.7 + 0.3 * light.min(1.0) as f32),
                true => on_sheet.colour(0.6 * level.clamp(-1.0, 1.0)) * light as f32,
                false => on_sheet.colour(level) * light as f32,
            };
            faces.push(Face::quad(corners.map(|corner| corner as u32), bytes(colour)));
        }
        for thread in sides {
            waiting[thread] -= 1;
            let shown = if threaded { waiting[thread] == 0 } else { !is_sheet };
            if let Some(strain) = strains[thread].filter(|_| shown && thread % every == 0) {
                let ends = threads[thread].ends.map(|end| end as u32);
                faces.push(Face::line(ends, bytes(on_threads.colour(strain / full))));
            }
        }
    }
    space::walls(scene, panel);
    panel.add(Mesh { vertices: views.iter().map(|view| stage.flatten(*view).into()).collect(), faces });

    let pins: Vec<usize> = (0..views.len()).filter(|&index| world.is_pinned(index)).collect();
    for &index in pins.iter().filter(|_| !exploded) {
        match pins.len() {
            ..=8 => parts::pin(panel, scene.place(index), 0.05),
            _ => panel.add(parts::disc(scene.place(index), 0.022, Ink::Text)),
        }
    }
    if !exploded && !options.hides_the_track {
        panel.add(parts::disc(scene.place(scene.track()), 0.055, scene.ink).outlined(Ink::Background).width(0.6));
    }
    panel.colour_bar = Some(if threaded { on_threads } else { on_sheet }.bar(100.0 * full));
    if scene.index + 1 == scene.run.now().lanes().len() && options.is_a_still && !exploded {
        scale_bar(scene, panel);
    }
    let longest =
        strains.iter().flatten().fold(0.0, |most: f64, strain| most.max(strain + 1.0)) * threads[0].rest_length;
    exploded.then(|| tr!(springs_have_exploded, n = number::pretty(longest, 2)))
}

/// A power of ten of metres, as it looks in the middle of the scene.
fn scale_bar(scene: &Scene, panel: &mut Panel) {
    let metres = 10f64.powf((0.6 / scene.stage.scale()).log10().round());
    let (start, tick) = (dvec2(0.1, 0.5 * SCALE_STRIP) - scene.stage.half, dvec2(0.0, 0.05));
    let end = start + dvec2(metres * scene.stage.scale(), 0.0);
    panel.add(parts::path([start + tick, start, end, end + tick], Ink::Muted, 0.7));
    panel.add(Label::new(end.into(), format!("{} m", number::pretty(metres, 2)), Ink::Muted));
}

/// The colours of strain, at even spaces from the fullest compression to the fullest stretch.
struct StrainScale {
    colours: [[u8; 3]; 5],
}

impl StrainScale {
    /// The colour at this part of the full strain, with channels from 0 to 255.
    #[inline]
    fn colour(&self, level: f64) -> Vec3 {
        let at = (2.0 * level as f32 + 2.0).clamp(0.0, 3.999);
        let [below, above] = [0, 1].map(|next| Vec3::from(self.colours[at as usize + next].map(f32::from)));
        below.lerp(above, at.fract())
    }

    /// `full` is in per cent.
    fn bar(&self, full: f64) -> ColourBar {
        let ticks = [("≤", -1.0), ("", -0.5), ("", 0.0), ("", 0.5), ("≥", 1.0)]
            .map(|(sign, part)| (part * full, format!("{sign}{}", number::pretty(part * full, 3))));
        ColourBar { label: tr!(strain_axis).to_owned(), inks: self.colours.map(Ink::Rgb), ticks }
    }
}
