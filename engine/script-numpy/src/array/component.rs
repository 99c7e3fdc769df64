//! The real and imaginary parts of a complex array.
//!
//! Each is a copy that passes its changes on to the whole, as in `z.imag[abs(z.imag) < 1e-9] = 0`.

use std::rc::Rc;

use axiom_script::{Complex64, Result, Vm};

use super::Array;

/// Where one part of a complex number is kept.
pub type Component = fn(&mut Complex64) -> &mut f64;

impl Array {
    /// One part of each item of a complex array.
    pub fn component(&self, vm: &mut Vm, component: Component) -> Result<Self> {
        let mut part = self.map(vm, |mut z: Complex64| *component(&mut z))?;
        let buffer = Rc::get_mut(&mut part.buffer).expect("the array is new");
        buffer.whole = Some((self.clone(), component));
        Ok(part)
    }

    /// Call after a change to the items.
    pub(super) fn update_whole(&self, vm: &mut Vm) -> Result<()> {
        let Some((whole, component)) = &self.buffer.whole else {
            return Ok(());
        };
        let part = Self::contiguous(self.buffer.clone(), 0, whole.shape()).floats(vm)?;
        let mut items = whole.to_vec::<Complex64>(vm)?;
        items
            .iter_mut()
            .zip(part)
            .for_each(|(z, value)| *component(z) = value);
        whole.assign(vm, &Self::new(whole.shape(), items))
    }
}
