//! Draws a figure with plotters, as SVG or PNG.
//!
//! plotters places everything on whole pixels, so a figure is drawn several times too large: an SVG
//! is then scaled by its view box, and a bitmap is averaged down. The font is built in.

use std::sync::Once;

use axiom_core::{Code, Error, Result, budget};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::canvas::Canvas;
use crate::geometry::{Point, Window};
use crate::legend::Legend;
use crate::paint::KEY_WIDTH;
use crate::ticks::{logarithmic_ticks, ticks};
use crate::{Figure, Layer, Range};

/// After Okabe and Ito's palette, which the colour-blind can tell apart.
pub(crate) const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
pub(crate) const GRID: RGBColor = RGBColor(232, 234, 238);
pub(crate) const AXIS: RGBColor = RGBColor(140, 146, 156);
pub(crate) const MINOR_GRID: RGBColor = RGBColor(243, 244, 247);
pub(crate) const FRAME: RGBColor = RGBColor(200, 204, 212);
pub(crate) const INK: RGBColor = RGBColor(48, 54, 64);

/// In pixels, at the size of a tick's label.
pub(crate) const CHARACTER_WIDTH: f64 = 7.0;

/// The size of the framed area, before the labels on its left are known.
pub(crate) fn rough_frame([width, height]: [u32; 2], has_title: bool) -> Point {
    [
        f64::from(width) - 66.0,
        f64::from(height) - top_margin(has_title) - 40.0,
    ]
}

/// The length of the longest label, in characters.
pub(crate) fn longest<'a>(labels: impl Iterator<Item = &'a String>) -> usize {
    labels.map(|label| label.chars().count()).max().unwrap_or(0)
}

fn register_font() {
    static FONT: Once = Once::new();
    FONT.call_once(|| {
        let font = dejavu::sans::regular();
        drop(plotters::style::register_font(
            "sans-serif",
            FontStyle::Normal,
            font,
        ));
    });
}

/// Warns if the font has no shape for a letter of these texts.
pub(crate) fn warn_of_missing_letters<'a>(texts: impl Iterator<Item = &'a String>) {
    use ab_glyph::Font;
    let mut unusual = texts
        .flat_map(|text| text.chars())
        .filter(|letter| !letter.is_ascii() && !letter.is_control())
        .peekable();
    if unusual.peek().is_some()
        && let Ok(font) = ab_glyph::FontRef::try_from_slice(dejavu::sans::regular())
        && let Some(missing) = unusual.find(|letter| font.glyph_id(*letter).0 == 0)
    {
        axiom_core::notes::warn(format!(
            "the built-in font lacks `{missing}`, so a PNG shows boxes for such letters; an SVG \
             uses the viewer's fonts"
        ));
    }
}

pub(crate) fn axis_ticks(range: Range, is_logarithmic: bool, count: f64) -> Vec<(f64, String)> {
    if is_logarithmic {
        logarithmic_ticks(range, count)
    } else {
        ticks(range, count)
    }
}

/// A longer name of the vertical axis is turned on its side.
pub(crate) fn is_upright(name: &str) -> bool {
    name.chars().count() <= 2
}

fn top_margin(has_title: bool) -> f64 {
    if has_title { 36.0 } else { 14.0 }
}

pub(crate) fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(Code::Internal, format!("could not draw the plot: {error}"))
}

impl Figure {
    /// The figure as an SVG document.
    pub fn svg(&self) -> Result<String> {
        const SCALE: u32 = 5;
        let [width, height] = self.whole_size();
        let mut svg = String::new();
        self.draw(
            SVGBackend::with_string(&mut svg, (SCALE * width, SCALE * height)),
            SCALE,
            false,
        )?;
        let large = format!(r#"width="{}" height="{}""#, SCALE * width, SCALE * height);
        let shown = format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#);
        Ok(svg
            .replacen(&large, &shown, 1)
            .replace(r#" opacity="1""#, "")
            .replace(r#" stroke="none"/>"#, "/>")
            // Smoothing would leave seams between the cells of a heat map.
            .replace(
                "<rect ",
                if self.layers.iter().any(Layer::has_tiles) {
                    r#"<rect shape-rendering="crispEdges" "#
                } else {
                    "<rect "
                },
            ))
    }

    /// The figure as a PNG image.
    pub fn png(&self) -> Result<Vec<u8>> {
        let [width, height] = self.whole_size();
        let scale = (3600 / width.max(height)).clamp(1, 3);
        budget::charge(u64::from(width * height * scale * scale) / 20);
        let mut large = vec![255; (3 * width * height * scale * scale) as usize];
        self.draw(
            BitMapBackend::with_buffer(&mut large, (scale * width, scale * height)),
            scale,
            true,
        )?;

        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let pixels = averaged(&large, width as usize, scale as usize);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .map_err(failed)?;
        Ok(png)
    }

    fn panels(&self) -> impl Iterator<Item = &Figure> {
        std::iter::successors(Some(self), |panel| panel.below.as_deref())
    }

    fn whole_size(&self) -> [u32; 2] {
        [self.size[0], self.panels().map(|panel| panel.size[1]).sum()]
    }

    fn y_ticks(&self) -> Vec<(f64, String)> {
        let spacing = if self.window.pixels[1] < 200.0 {
            32.0
        } else {
            50.0
        };
        axis_ticks(
            self.window.y,
            self.is_logarithmic[1],
            self.window.pixels[1] / spacing,
        )
    }

    fn draw<B: DrawingBackend>(&self, backend: B, scale: u32, is_bitmap: bool) -> Result<()> {
        register_font();
        let area = backend.into_drawing_area();
        area.fill(&WHITE).map_err(failed)?;
        let margin = |panel: &Figure| {
            let widest = longest(panel.y_ticks().iter().map(|tick| &tick.1)).max(3);
            CHARACTER_WIDTH * widest as f64
                + if is_upright(&panel.axis_names[1]) {
                    25.0
                } else {
                    32.0
                }
        };
        let left = self
            .panels()
            .map(margin)
            .fold(0.0, f64::max)
            .min(f64::from(self.size[0]) / 2.0);

        let mut top = 0.0;
        for panel in self.panels() {
            let has_key = panel.layers.iter().any(|layer| layer.relief.is_some());
            let width =
                (f64::from(self.size[0]) - left - if has_key { 20.0 + KEY_WIDTH } else { 20.0 })
                    .max(10.0);
            let canvas = Canvas {
                area: &area,
                scale: scale.into(),
                origin: [left, top + top_margin(panel.title.is_some())],
                window: Window {
                    pixels: [width, panel.window.pixels[1]],
                    ..panel.window
                },
                is_logarithmic: panel.is_logarithmic,
                is_bitmap,
            };
            panel.draw_panel(canvas, top == 0.0)?;
            top += f64::from(panel.size[1]);
        }
        area.present().map_err(failed)
    }

    fn draw_panel<B: DrawingBackend>(&self, mut canvas: Canvas<B>, is_first: bool) -> Result<()> {
        let legend =
            (self.layers.len() > 1 && is_first).then(|| Legend::new(&self.layers, canvas.window));
        let mut corner = [0.0; 2];
        if let Some(legend) = &legend {
            // Where the curves leave no room, the frame gives way, and the legend goes under it.
            let (inside, is_clear) = legend.place(&self.layers, canvas.window);
            let [width, height] = canvas.window.pixels;
            let shorter = height - legend.size[1] - 6.0;
            corner = inside;
            if !is_clear && shorter > 0.5 * height {
                let narrower = if self.is_undistorted {
                    width * shorter / height
                } else {
                    width
                };
                canvas.window.pixels = [narrower, shorter];
                corner = [(narrower - legend.size[0]) / 2.0, shorter + 42.0];
            }
        }

        canvas.axes(&self.y_ticks(), &self.axis_names)?;
        for (layer, colour) in self.layers.iter().zip(PALETTE.iter().cycle()) {
            canvas.layer(layer, *colour)?;
        }
        if let Some(legend) = legend {
            legend.draw(&canvas, &self.layers, corner)?;
        }
        if let Some(title) = &self.title {
            let width = canvas.window.pixels[0];
            let room = (width / (1.15 * CHARACTER_WIDTH)) as usize;
            canvas.text(
                &one_line(title, room),
                [width / 2.0, -18.0],
                18.0,
                HPos::Center,
            )?;
        }
        Ok(())
    }
}

/// The mean of each square of `scale` by `scale` pixels.
fn averaged(large: &[u8], width: usize, scale: usize) -> Vec<u8> {
    let mut small = Vec::with_capacity(large.len() / (scale * scale));
    let mut sums = vec![0u16; 3 * width * scale];
    for band in large.chunks_exact(sums.len() * scale) {
        sums.fill(0);
        for row in band.chunks_exact(sums.len()) {
            for (sum, value) in sums.iter_mut().zip(row) {
                *sum += u16::from(*value);
            }
        }
        for square in sums.chunks_exact(3 * scale) {
            let mean = |channel: usize| {
                (0..scale)
                    .map(|index| square[3 * index + channel])
                    .sum::<u16>()
                    / (scale * scale) as u16
            };
            small.extend([mean(0) as u8, mean(1) as u8, mean(2) as u8]);
        }
    }
    small
}

/// plotters escapes markup, but not the characters that XML forbids.
pub(crate) fn one_line(text: &str, room: usize) -> String {
    let allowed = |c: char| {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            ' '
        } else {
            c
        }
    };
    let cut = text.chars().nth(room).map(|_| '…');
    text.chars()
        .take(room.saturating_sub(usize::from(cut.is_some())))
        .map(allowed)
        .chain(cut)
        .collect()
}
