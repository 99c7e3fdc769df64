//! Sampling and drawing of plots. Internal: use `axiom-api` instead.
//!
//! [`Figure::new`] turns formulas and data into paths inside a window; [`Figure::svg`] and
//! [`Figure::png`] draw them. Doubles place the ink. What a caption states is first confirmed with
//! intervals.

mod canvas;
mod compiled;
mod contour;
mod draw;
mod features;
mod figure;
mod formula;
mod geometry;
mod legend;
mod paint;
mod plane;
mod series;
mod ticks;
mod trace;

use base64::Engine;

pub use features::Features;
pub use figure::{Figure, Request};
pub use formula::Formula;
pub use geometry::{Point, Range};
pub use plane::Relief;
pub use series::{Layer, Series, Shape};
pub use ticks::significant;

/// A picture in base64, as JSON carries it.
pub fn encode(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// The bytes of a picture in base64, or `None` if the text is not base64.
pub fn decode(text: &str) -> Option<Vec<u8>> {
    base64::engine::general_purpose::STANDARD.decode(text).ok()
}
