//! Dashes and markers, which tell curves apart where colour cannot.

/// The sign at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Marker {
    Circle,
    Square,
    Diamond,
    Pentagon,
    /// For a point that is no step. It is all edge.
    Cross,
    /// A triangle marks where a curve leaves its frame.
    Up,
    Down,
    Left,
    Right,
}

/// Lengths on and off, in line widths. Seven of them, so that with eight markers 56 pairs differ.
const DASHES: [&[f64]; 7] =
    [&[], &[4.5, 1.8], &[1.2, 1.3], &[6.0, 1.5, 1.2, 1.5], &[2.6, 2.2], &[9.0, 2.0], &[4.5, 1.3, 1.2, 1.3, 1.2, 1.3]];

/// Which dash and which marker a curve has. The first are a solid line and a circle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern {
    pub dash: usize,
    pub marker: usize,
}

impl Pattern {
    pub(super) fn dash(self) -> &'static [f64] {
        DASHES[self.dash % DASHES.len()]
    }

    /// The marker, and whether it is hollow.
    pub(super) fn marker(self) -> (Marker, bool) {
        ([Marker::Circle, Marker::Square, Marker::Diamond, Marker::Pentagon][self.marker % 4], self.marker % 8 > 3)
    }
}

impl Marker {
    /// Corners for a radius of 1, y down, sized to look as heavy as the circle, which has none.
    pub(crate) fn corners(self) -> &'static [[f64; 2]] {
        match self {
            Self::Circle => &[],
            Self::Square => &[[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
            Self::Diamond => &[[0.0, -1.3], [1.15, 0.0], [0.0, 1.3], [-1.15, 0.0]],
            Self::Pentagon => &[[0.0, -1.15], [1.09, -0.36], [0.68, 0.93], [-0.68, 0.93], [-1.09, -0.36]],
            Self::Cross => &[[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [-1.0, 1.0], [1.0, -1.0], [0.0, 0.0]],
            Self::Up => &[[0.0, -1.35], [1.2, 0.8], [-1.2, 0.8]],
            Self::Down => &[[0.0, 1.35], [-1.2, -0.8], [1.2, -0.8]],
            Self::Left => &[[-1.35, 0.0], [0.8, -1.2], [0.8, 1.2]],
            Self::Right => &[[1.35, 0.0], [-0.8, 1.2], [-0.8, -1.2]],
        }
    }
}
