//! A plot as plain data, its layout, and its writers. It knows no physics.
//!
//! A [`Figure`] goes through [`lay_out`] to a [`Drawing`]. The window paints that, and [`write`]
//! makes files of it, so the two agree.

mod axis;
pub(crate) mod booklet;
mod clip;
mod drawing;
pub(crate) mod fonts;
mod hues;
mod illustration;
mod ink;
mod layer;
mod layout;
pub(crate) mod math;
mod metrics;
mod model;
mod notation;
pub(crate) mod outlines;
mod pattern;
mod points;
mod region;
#[cfg(test)]
pub(crate) mod samples;
mod style;
#[cfg(test)]
mod tests;
mod thin;
mod ticks;
mod typography;
mod write;
mod zoom_out;

pub(crate) use axis::{Axis, Scale};
pub(crate) use drawing::{Drawing, Frame, Item, Rect, Stroke, Text};
pub(crate) use hues::spare_hues;
pub(crate) use illustration::Illustration;
pub(crate) use ink::{Colour, Ink, Paint, Theme};
#[cfg(test)]
pub(crate) use layer::Outline;
pub(crate) use layer::{
    Arrow, Dots, Face, Guide, Label, Layer, Length, Listing, Mesh, Pointer, Role, Series, Shape, Shown, Weight,
};
#[cfg(test)]
pub(crate) use layout::lay_out;
pub(crate) use layout::{MOST_ACROSS, lay_out_legibly};
#[cfg(test)]
pub(crate) use model::Heading;
pub(crate) use model::{
    ColourBar, Column, Figure, HungMass, LegendPlace, Panel, PanelId, Phrase, Readout, Row, StepMarks,
};
pub(crate) use pattern::Marker;
pub(crate) use points::{Point, Points};
pub(crate) use region::{Region, ScalarField};
pub(crate) use style::{Look, Page, Size, Style};
pub(crate) use typography::{FontFile, Typography, has_plain_formulas, with_math, without_math};
pub(crate) use write::{
    Animation, BYTE_ORDER_MARK, Format, beyond_pdflatex, csv_table, extract, gif, long_csv, paint, picture,
    tex_definitions, text_as_tex, text_cell, wide_csv, write,
};
pub(crate) use zoom_out::ZoomLimit;
