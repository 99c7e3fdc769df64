//! The Laplace, Fourier and z transforms.

mod discrete;
mod fourier;
mod inverse_laplace;
mod laplace;
mod table;

pub use discrete::{discrete_fourier, inverse_z_transform, z_transform};
pub use fourier::{fourier_coefficient, fourier_transform};
pub use inverse_laplace::inverse_laplace;
pub use laplace::laplace;
