//! The legend, and a place for it in which it hides nothing.

use axiom_core::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::Layer;
use crate::canvas::Canvas;
use crate::draw::{AXIS, CHARACTER_WIDTH, PALETTE, longest, one_line};
use crate::geometry::{Point, Window, between, distance};

/// All in pixels.
const ROW: f64 = 17.0;
const INSET: f64 = 6.0;
const CLEARANCE: f64 = 3.0;

/// How many places are tried along each side.
const PLACES: usize = 9;

pub(crate) struct Legend {
    labels: Vec<String>,
    pub size: Point,
}

impl Legend {
    pub fn new(layers: &[Layer], window: Window) -> Self {
        let room = (0.6 * window.pixels[0] / CHARACTER_WIDTH) as usize;
        let labels: Vec<_> = layers
            .iter()
            .map(|layer| one_line(&layer.label, room))
            .collect();
        let size = [
            38.0 + 0.93 * CHARACTER_WIDTH * longest(labels.iter()) as f64,
            6.0 + ROW * layers.len() as f64,
        ];
        Self { labels, size }
    }

    /// The top left corner at which it hides least, and whether it then hides nothing. Corners of
    /// the frame come first, and then its sides.
    pub fn place(&self, layers: &[Layer], window: Window) -> (Point, bool) {
        let mut ink = Vec::new();
        for layer in layers {
            ink.extend(layer.dots.iter().map(|dot| window.to_pixels(*dot)));
            for part in layer.trace.paths.iter().flat_map(|path| window.clip(path)) {
                for pair in part.windows(2) {
                    let steps = (distance(pair[0], pair[1]) / CLEARANCE).ceil().max(1.0);
                    ink.extend(
                        (0..steps as usize)
                            .map(|step| between(pair[0], pair[1], step as f64 / steps)),
                    );
                }
            }
        }

        let mut places: Vec<_> = (0..PLACES * PLACES)
            .map(|at| [PLACES - 1 - at % PLACES, at / PLACES])
            .collect();
        places.sort_by_key(|place| {
            place
                .iter()
                .filter(|index| (1..PLACES - 1).contains(*index))
                .count()
        });
        let corner = |place: [usize; 2]| {
            [0, 1].map(|axis| {
                INSET
                    + (window.pixels[axis] - self.size[axis] - 2.0 * INSET) * place[axis] as f64
                        / (PLACES - 1) as f64
            })
        };
        let hidden = |corner: &Point| {
            let is_under = |point: &&Point| {
                (0..2).all(|axis| {
                    (-CLEARANCE..self.size[axis] + CLEARANCE)
                        .contains(&(point[axis] - corner[axis]))
                })
            };
            ink.iter().filter(is_under).count()
        };
        let best = places
            .into_iter()
            .map(corner)
            .min_by_key(hidden)
            .unwrap_or_default();
        (best, hidden(&best) == 0)
    }

    pub fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        layers: &[Layer],
        [x, y]: Point,
    ) -> Result<()> {
        let corners = [[x, y], [x + self.size[0], y + self.size[1]]];
        canvas.rectangle(corners, WHITE.mix(0.9).filled())?;
        canvas.rectangle(corners, AXIS.mix(0.5).stroke_width(1))?;
        for (index, (label, colour)) in self.labels.iter().zip(PALETTE.iter().cycle()).enumerate() {
            let row = y + 3.0 + ROW * (index as f64 + 0.5);
            if layers[index].has_dots() {
                canvas.dot([x + 15.0, row], *colour, 3.5)?;
            } else if layers[index].shading.is_empty() {
                canvas.line(&[[x + 7.0, row], [x + 23.0, row]], *colour, 2.0)?;
            } else {
                canvas.rectangle(
                    [[x + 7.0, row - 5.0], [x + 23.0, row + 5.0]],
                    colour.mix(0.35).filled(),
                )?;
            }
            canvas.text(label, [x + 29.0, row], 14.0, HPos::Left)?;
        }
        Ok(())
    }
}
