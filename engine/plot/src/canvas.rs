//! Lines, dots and text in the frame of one panel, and the axes and series that are made of them.

use axiom_core::{Result, budget};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Layer;
use crate::draw::{
    AXIS, CHARACTER_WIDTH, FRAME, GRID, INK, MINOR_GRID, axis_ticks, failed, is_upright, longest,
    one_line,
};
use crate::geometry::{Point, Window, thinned};

/// Its methods take pixels from the top left corner of the frame.
pub(crate) struct Canvas<'a, B: DrawingBackend> {
    pub area: &'a DrawingArea<B, Shift>,
    pub scale: f64,
    pub origin: Point,
    pub window: Window,
    pub is_logarithmic: [bool; 2],
    pub is_bitmap: bool,
}

impl<B: DrawingBackend> Canvas<'_, B> {
    fn place(&self, [x, y]: Point) -> (i32, i32) {
        (
            ((self.origin[0] + x) * self.scale).round() as i32,
            ((self.origin[1] + y) * self.scale).round() as i32,
        )
    }

    pub(crate) fn line(&self, path: &[Point], colour: RGBColor, width: f64) -> Result<()> {
        budget::charge(20 * path.len() as u64);
        let style = colour.stroke_width((width * self.scale).round() as u32);
        let points: Vec<_> = path.iter().map(|point| self.place(*point)).collect();
        if !self.is_bitmap {
            return self
                .area
                .draw(&PathElement::new(points, style))
                .map_err(failed);
        }
        // The bitmap backend mitres its joins, which throws long spikes at sharp turns.
        for pair in points.windows(2).filter(|pair| pair[0] != pair[1]) {
            self.area
                .draw(&PathElement::new(pair, style))
                .map_err(failed)?;
        }
        for joint in &path[1..path.len() - 1] {
            self.dot(*joint, colour, 0.4 * width)?;
        }
        Ok(())
    }

    pub(crate) fn dot(&self, centre: Point, colour: RGBColor, radius: f64) -> Result<()> {
        budget::charge(50);
        self.area
            .draw(&Circle::new(
                self.place(centre),
                (radius * self.scale) as u32,
                colour.filled(),
            ))
            .map_err(failed)
    }

    pub(crate) fn rectangle(&self, corners: [Point; 2], style: ShapeStyle) -> Result<()> {
        self.area
            .draw(&Rectangle::new(
                corners.map(|corner| self.place(corner)),
                style,
            ))
            .map_err(failed)
    }

    /// One of many filled rectangles.
    pub(crate) fn tile(&self, corners: [Point; 2], style: ShapeStyle) -> Result<()> {
        budget::charge(5);
        self.rectangle(corners, style)
    }

    pub(crate) fn text(&self, text: &str, at: Point, size: f64, anchor: HPos) -> Result<()> {
        self.turned_text(text, at, size, anchor, FontTransform::None)
    }

    fn turned_text(
        &self,
        text: &str,
        at: Point,
        size: f64,
        anchor: HPos,
        turn: FontTransform,
    ) -> Result<()> {
        // The SVG backend shrinks a font by a fifth, and the bitmap backend by less.
        let size = size * self.scale * if self.is_bitmap { 0.93 } else { 1.0 };
        let style = ("sans-serif", size)
            .into_font()
            .transform(turn)
            .color(&INK)
            .pos(Pos::new(anchor, VPos::Center));
        self.area
            .draw_text(text, &style, self.place(at))
            .map_err(failed)
    }

    pub(crate) fn axes(&self, y_ticks: &[(f64, String)], names: &[String; 2]) -> Result<()> {
        let Window {
            x,
            y,
            pixels: [width, height],
        } = self.window;
        let widest = longest(
            axis_ticks(x, self.is_logarithmic[0], width / 70.0)
                .iter()
                .map(|tick| &tick.1),
        );
        let spacing = (1.6 * CHARACTER_WIDTH * (widest + 1) as f64).max(70.0);
        let x_ticks = axis_ticks(x, self.is_logarithmic[0], width / spacing);
        let grid = |label: &str| if label.is_empty() { MINOR_GRID } else { GRID };
        let vertical = |value: f64| [0.0, height].map(|end| [x.fraction(value) * width, end]);
        let horizontal =
            |value: f64| [0.0, width].map(|end| [end, (1.0 - y.fraction(value)) * height]);

        for (value, label) in &x_ticks {
            self.line(&vertical(*value), grid(label), 1.0)?;
            self.text(
                label,
                [vertical(*value)[0][0], height + 12.0],
                14.0,
                HPos::Center,
            )?;
        }
        for (value, label) in y_ticks {
            self.line(&horizontal(*value), grid(label), 1.0)?;
            self.text(label, [-6.0, horizontal(*value)[0][1]], 14.0, HPos::Right)?;
        }
        for ((range, axis), is_log) in [(x, vertical(0.0)), (y, horizontal(0.0))]
            .into_iter()
            .zip(self.is_logarithmic)
        {
            if range.contains(0.0) && !is_log {
                self.line(&axis, AXIS, 1.0)?;
            }
        }
        let frame = [
            [0.0, 0.0],
            [width, 0.0],
            [width, height],
            [0.0, height],
            [0.0, 0.0],
        ];
        self.line(&frame, FRAME, 1.0)?;

        self.text(
            &one_line(&names[0], (width / CHARACTER_WIDTH) as usize),
            [width / 2.0, height + 29.0],
            15.0,
            HPos::Center,
        )?;
        if !is_upright(&names[1]) {
            let name = one_line(&names[1], ((height + 30.0) / CHARACTER_WIDTH) as usize);
            return self.turned_text(
                &name,
                [12.0 - self.origin[0], height / 2.0],
                15.0,
                HPos::Center,
                FontTransform::Rotate270,
            );
        }
        self.text(
            &one_line(&names[1], 2),
            [5.0 - self.origin[0], height / 2.0],
            15.0,
            HPos::Left,
        )
    }

    pub(crate) fn layer(&self, layer: &Layer, colour: RGBColor) -> Result<()> {
        let window = self.window;
        self.shade(&layer.shading, colour)?;
        self.arrows(&layer.arrows, layer.has_arrowheads, colour)?;
        layer
            .relief
            .iter()
            .try_for_each(|relief| self.relief(relief))?;
        for (bin, count) in layer.bars.iter().filter(|bar| bar.1 > 0) {
            let inside = |[x, y]: Point| {
                [
                    x.clamp(0.0, window.pixels[0]),
                    y.clamp(0.0, window.pixels[1]),
                ]
            };
            let [mut top, bottom] = [[bin.min, *count as f64], [bin.max, 0.0]]
                .map(|corner| inside(window.to_pixels(corner)));
            top[0] += ((bottom[0] - top[0]) / 4.0).min(1.0);
            self.rectangle([top, bottom], colour.mix(0.8).filled())?;
        }

        let poles = layer.features.iter().flat_map(|features| &features.poles);
        for x in poles
            .take(40)
            .map(|pole| {
                if self.is_logarithmic[0] {
                    pole.log10()
                } else {
                    *pole
                }
            })
            .map(|pole| window.x.fraction(pole) * window.pixels[0])
        {
            let ends = [[x, 0.0], [x, window.pixels[1]]].map(|end| self.place(end));
            let (dash, style) = (self.scale as u32, AXIS.stroke_width(self.scale as u32));
            self.dashes(ends, 7 * dash, style)?;
        }

        for part in layer.trace.paths.iter().flat_map(|path| window.clip(path)) {
            self.line(&thinned(&part, 0.12), colour, 2.0)?;
        }

        let radius = if layer.dots.len() > 500 { 1.5 } else { 3.5 };
        let mut dots: Vec<_> = layer
            .dots
            .iter()
            .filter(|dot| window.contains(**dot))
            .map(|dot| window.to_pixels(*dot))
            .collect();
        let mut seen = std::collections::HashSet::new();
        dots.retain(|dot| seen.insert(dot.map(|along| along as i32)));
        for dot in dots {
            self.dot(dot, colour, radius)?;
        }
        Ok(())
    }

    /// A dashed vertical line.
    fn dashes(
        &self,
        [(x, top), (_, bottom)]: [(i32, i32); 2],
        length: u32,
        style: ShapeStyle,
    ) -> Result<()> {
        let dash = |start: i32| {
            PathElement::new([(x, start), (x, bottom.min(start + length as i32))], style)
        };
        for start in (top..bottom).step_by(2 * length as usize) {
            self.area.draw(&dash(start)).map_err(failed)?;
        }
        Ok(())
    }
}
