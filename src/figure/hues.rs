//! The hues of curves, their shades, and how far apart they look.

use std::sync::LazyLock;

use glam::{DMat3, DVec3};

/// On a light and on a dark ground. The built-in methods come first, in the order of the registry. Their first five
/// follow Okabe and Ito's and Paul Tol's colour-blind-safe schemes, and the others were searched for the largest least
/// distance between any two, with and without deuteranopia. The rest are spare, in the order in which they are given out.
const HUES: [[u32; 2]; 33] = [
    [0xD55500, 0xFF8A33],
    [0x0A7BCC, 0x3D9DF5],
    [0x009470, 0x5FE0B0],
    [0x951B55, 0xE85A8C],
    [0x33229A, 0xD3C6FF],
    [0x005C65, 0x00C2CE],
    [0xC08645, 0xFDD831],
    [0xDF5DDC, 0xFFCAE6],
    [0x5CA15D, 0xCBF76D],
    [0x0A85A9, 0x84C4C4],
    [0x8D61F3, 0x7A6BFF],
    [0x004F77, 0x45A3CE],
    [0xFA568A, 0xF05D5D],
    [0x4C6737, 0x8BC483],
    [0xBA2F91, 0xC25DA2],
    [0x4A2807, 0x987652],
    [0x89009E, 0x9366CA],
    [0x3455C3, 0xA8A5FF],
    [0x762800, 0xFFC294],
    [0x726300, 0xD0B562],
    [0x519F98, 0x008C77],
    [0x00838F, 0x3FC1D9],
    [0xC62828, 0xFF7070],
    [0xB38600, 0xF2D03B],
    [0x1F5FA8, 0x6F9BFF],
    [0x2E7D32, 0x5DB861],
    [0xC2338F, 0xF48FD0],
    [0x7B3FB5, 0xB57FF0],
    [0x262626, 0xF0F0F0],
    [0x795548, 0xB08A68],
    [0x7F8C1F, 0xC4CF5A],
    [0x546E7A, 0x8DA3AE],
    [0xD9668A, 0xF7A8BE],
];
pub(super) const FIRST_SPARE: usize = 21;

/// Distances in CIELAB, with normal sight and with deuteranopia, from which thin lines are plainly of two colours.
const CLEARLY_APART: [f64; 2] = [35.0, 20.0];

/// The hue of a method that is not on the page is taken only if no spare one has this part of its clearance.
const BORROWED: f64 = 0.7;

pub(super) fn rgb(hue: usize, is_on_dark: bool) -> [u8; 3] {
    let [_, red, green, blue] = HUES[hue % HUES.len()][usize::from(is_on_dark)].to_be_bytes();
    [red, green, blue]
}

/// What an eye makes of linear sRGB, row by row. The second is from Machado, Oliveira and Fernandes (2009).
pub(super) type Eye = [[f64; 3]; 3];
pub(super) const NORMAL: Eye = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
pub(super) const DEUTAN: Eye = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]];

/// CIELAB, by the formulas of IEC 61966-2-1 and CIE 15. Its first number is the lightness, from 0 to 100.
pub(super) fn lab(rgb: [u8; 3], eye: Eye) -> DVec3 {
    /// To XYZ over that of white.
    const TO_XYZ: Eye = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];
    let times = |rows: Eye, vector: DVec3| (DMat3::from_cols_array_2d(&rows).transpose() * vector).max(DVec3::ZERO);
    let decode = |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    let linear = DVec3::from(rgb.map(|channel| decode(f64::from(channel) / 255.0)));
    let even = |part: f64| if part > 0.008856 { part.cbrt() } else { 7.787 * part + 16.0 / 116.0 };
    let [x, y, z] = times(TO_XYZ, times(eye, linear)).to_array().map(even);
    DVec3::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
}

/// How far apart two hues look at worst, as a part of what is clearly apart.
fn distance(a: usize, b: usize) -> f64 {
    /// By hue, then by ground, then by eye.
    static SEEN: LazyLock<[[[DVec3; 2]; 2]; HUES.len()]> = LazyLock::new(|| {
        std::array::from_fn(|hue| [false, true].map(|dark| [NORMAL, DEUTAN].map(|eye| lab(rgb(hue, dark), eye))))
    });
    let [a, b] = [a, b].map(|hue| &SEEN[hue % HUES.len()]);
    let each = a.iter().zip(b).flat_map(|(a, b)| (0..2).map(move |eye| a[eye].distance(b[eye]) / CLEARLY_APART[eye]));
    each.fold(f64::INFINITY, f64::min)
}

/// Hues that are not `taken`, each as far from those and from the ones before it as it needs to be, or else can be.
/// Half as far from those that are taken will do, unless they share a plot with these.
pub(crate) fn spare_hues(taken: Vec<usize>, share_a_plot: bool) -> impl Iterator<Item = usize> {
    let mut taken: Vec<(usize, f64)> =
        taken.into_iter().map(|hue| (hue, if share_a_plot { 1.0 } else { 0.5 })).collect();
    std::iter::repeat_with(move || {
        let clearance =
            |hue: usize| taken.iter().map(|&(other, needed)| distance(hue, other) / needed).fold(1.0, f64::min);
        let candidates = (FIRST_SPARE..HUES.len())
            .chain(0..FIRST_SPARE)
            .map(|hue| (hue, clearance(hue) * if hue < FIRST_SPARE { BORROWED } else { 1.0 }));
        let best = candidates.reduce(|best, next| if next.1 > best.1 { next } else { best });
        let hue = best.map_or(0, |(hue, _)| hue);
        taken.push((hue, 1.0));
        hue
    })
}
