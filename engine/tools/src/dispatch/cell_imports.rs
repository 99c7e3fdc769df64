//! `from module import *` among the effects of a cell.
//!
//! It binds no name, since a script fetches a member when it first uses it. So the import itself
//! counts as a definition, which every script uses that names one of the module's members.

use axiom_script::Module;

use super::{Effects, statements};
use crate::effects::IMPORT_OF;
use crate::scripts::LIBRARIES;

fn modules() -> impl Iterator<Item = &'static Module> {
    let libraries = LIBRARIES.modules.iter();
    libraries.flat_map(|library| library.iter().copied())
}

/// Adds the imports that would give a meaning to a name that the cell mentions.
pub(super) fn mention_imports(effects: &mut Effects) {
    for module in modules() {
        let mut members = module.members.iter().flat_map(|rows| rows.iter());
        if members.any(|member| effects.mentioned.contains(member.name)) {
            let import = format!("{IMPORT_OF}{}", module.name);
            effects.mentioned.insert(import);
        }
    }
}

/// Adds the imports of a script that has run. `in_force` has the earlier ones, the newest last.
/// One in a branch that was not taken counts too.
pub(super) fn note_imports(source: &str, in_force: &mut Vec<String>, effects: &mut Effects) {
    let code: String = statements::code(source).map(|part| part.1).collect();
    let code = code.replace('*', " * ").replace([';', ':', '\\'], " ");
    let words: Vec<_> = code.split_whitespace().collect();
    let imports: Vec<_> = words
        .windows(4)
        .filter_map(|words| match words {
            ["from", module, "import", "*"] => Some(format!("{IMPORT_OF}{module}")),
            _ => None,
        })
        .collect();

    let earlier = in_force.clone();
    for import in &imports {
        in_force.retain(|known| known != import);
        in_force.push(import.clone());
    }
    if *in_force != earlier {
        effects.changed.extend(imports.iter().cloned());
        effects.defined.extend(imports.iter().cloned());
        effects.constants.extend(imports.iter().cloned());
    }
    effects.mentioned.extend(imports);
}
