//! Draws what fills the plane, and the key to its colours.

use axiom_core::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::canvas::Canvas;
use crate::geometry::{Point, thinned};
use crate::plane::{Patch, Relief};
use crate::ticks::ticks;

/// The room on the right that a key takes, in pixels.
pub(crate) const KEY_WIDTH: f64 = 62.0;

/// From dark blue through green to yellow. Lightness rises all the way, so the order survives in
/// grey.
const RAMP: [[f64; 3]; 5] = [
    [60.0, 20.0, 100.0],
    [55.0, 85.0, 145.0],
    [30.0, 145.0, 140.0],
    [100.0, 195.0, 95.0],
    [245.0, 220.0, 45.0],
];

fn ramp(fraction: f64) -> RGBColor {
    let place = fraction.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let index = (place as usize).min(RAMP.len() - 2);
    let channel = |k: usize| {
        (RAMP[index][k] + (place - index as f64) * (RAMP[index + 1][k] - RAMP[index][k])) as u8
    };
    RGBColor(channel(0), channel(1), channel(2))
}

impl<B: DrawingBackend> Canvas<'_, B> {
    pub(crate) fn shade(&self, strips: &[Patch], colour: RGBColor) -> Result<()> {
        let corners = |strip: &Patch| strip.map(|corner| self.window.to_pixels(corner));
        strips
            .iter()
            .try_for_each(|strip| self.tile(corners(strip), colour.mix(0.25).filled()))
    }

    pub(crate) fn relief(&self, relief: &Relief) -> Result<()> {
        for (cell, shade) in &relief.cells {
            self.tile(
                cell.map(|corner| self.window.to_pixels(corner)),
                ramp(*shade).filled(),
            )?;
        }
        for (level, paths) in relief.levels.iter().zip(&relief.curves) {
            for part in paths.iter().flat_map(|path| self.window.clip(path)) {
                self.line(
                    &thinned(&part, 0.15),
                    ramp(relief.range.fraction(*level)),
                    1.6,
                )?;
            }
        }

        const STEPS: u32 = 32;
        let [width, height] = self.window.pixels;
        for step in 0..STEPS {
            let [low, middle, high] =
                [0.0, 0.5, 1.0].map(|part| (f64::from(step) + part) / f64::from(STEPS));
            self.tile(
                [
                    [width + 10.0, (1.0 - high) * height],
                    [width + 22.0, (1.0 - low) * height],
                ],
                ramp(middle).filled(),
            )?;
        }
        for (value, label) in ticks(relief.range, (height / 30.0).min(10.0)) {
            self.text(
                &label,
                [width + 26.0, (1.0 - relief.range.fraction(value)) * height],
                13.0,
                HPos::Left,
            )?;
        }
        Ok(())
    }

    pub(crate) fn arrows(
        &self,
        arrows: &[(Point, Point)],
        has_heads: bool,
        colour: RGBColor,
    ) -> Result<()> {
        for (centre, [dx, dy]) in arrows {
            let [x, y] = self.window.to_pixels(*centre);
            let tip = [x + dx / 2.0, y + dy / 2.0];
            self.line(&[[x - dx / 2.0, y - dy / 2.0], tip], colour, 1.2)?;
            if has_heads {
                let share = (5.0 / dx.hypot(*dy)).min(0.7);
                let barb = |side: f64| {
                    [
                        tip[0] - share * (dx + side * dy),
                        tip[1] - share * (dy - side * dx),
                    ]
                };
                self.line(&[barb(0.45), tip, barb(-0.45)], colour, 1.2)?;
            }
        }
        Ok(())
    }
}
