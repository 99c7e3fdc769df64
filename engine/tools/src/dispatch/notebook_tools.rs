//! The rows for the `notebook_*` tools. They need files and processes, so the notebook frontend
//! runs them.

use axiom_core::Error;

use super::arguments::{optional, required};
use super::{Kind, Parameter, Tool, ToolSet};

const ID: Parameter = optional("notebook_id", Kind::Text, "Default: your active notebook");
const NAME: Parameter = optional("display_name", Kind::Text, "Instead of notebook_id");
const CELL: Parameter = required("cell_id", Kind::Text, "");
const CONTENT: Parameter = required("content", Kind::Text, "");
const REVISION: Parameter = optional(
    "revision",
    Kind::Count,
    "Default: the one that you last read",
);
const MAX_BYTES: Parameter = optional("max_bytes", Kind::Count, "Default 262144, at most 1048576");

const fn tool(
    name: &'static str,
    read_only: bool,
    description: &'static str,
    parameters: &'static [Parameter],
) -> Tool {
    Tool {
        name,
        description,
        set: ToolSet::Notebook,
        parameters,
        read_only,
        run: |_, _, _| Err(Error::bad_argument("this tool needs a notebook server")),
    }
}

const READS: bool = true;
const WRITES: bool = false;

#[rustfmt::skip]
pub(super) const TOOLS: &[Tool] = &[
    tool("notebook_status", READS, "The server, its notebooks and kernels, and your active notebook.", &[]),
    tool("notebook_list", READS, "The open notebooks, with their ids, paths and permissions.", &[]),
    tool("notebook_select", WRITES, "Makes a notebook your active one.", &[ID, NAME]),
    tool("notebook_create", WRITES, "Creates a notebook and makes it active. Only when asked.",
        &[required("title", Kind::Text, "")]),
    tool("notebook_open", WRITES, "Opens an .ipynb file, or imports a Mathematica .nb file. Runs nothing. Only when asked.",
        &[required("path", Kind::Text, "Absolute, or from ~ or the working folder"), optional("visible", Kind::Flag, "Default true")]),
    tool("notebook_set_visible", WRITES, "Shows or hides a notebook on the person's page. Only when asked.",
        &[required("visible", Kind::Flag, ""), ID, NAME]),
    tool("notebook_symbol_lookup", READS, "How to call a verb or function, or the names that resemble the query.",
        &[required("query", Kind::Text, "")]),
    tool("notebook_list_cells", READS, "The cells in order, with their ids and the start of each.", &[ID, NAME]),
    tool("notebook_read_cell", READS, "A cell's content, outputs, messages and status. \
        out_of_date says why the outputs may no longer hold.",
        &[CELL, MAX_BYTES, ID, NAME]),
    tool("notebook_insert_cell", WRITES,
        "Adds a cell without running it. Read the nearby cells first. One step a cell, rerunnable from the top. An Input \
        cell holds statements: problems as for compute, definitions (a := 2), verify(claim), \
        steps(problem) and plot(f, x, a, b). \
        A Text cell holds Markdown with $LaTeX$.",
        &[CONTENT, optional("style", Kind::Text, "Input (default), Text, Title, Section, Subsection or Raw"),
            optional("after_cell_id", Kind::Text, "A cell, __start__ or __end__ (default)"), ID, NAME]),
    tool("notebook_modify_cell", WRITES,
        "Replaces a cell's content without running it. Read it first: the person may have edited it. One step a cell, \
        rerunnable from the top.",
        &[CELL, CONTENT, REVISION, ID, NAME]),
    tool("notebook_delete_cell", WRITES, "Deletes a cell and its outputs. Read it first.", &[CELL, REVISION, ID, NAME]),
    tool("notebook_run_cell", WRITES, "Runs a cell, waits, and returns its outputs and messages. Definitions last for later cells.",
        &[CELL, optional("timeout_sec", Kind::Number, "Default: the server's limit; at most 3600"), ID, NAME]),
    tool("notebook_abort_evaluation", WRITES, "Stops the running cells, and keeps earlier definitions.", &[ID, NAME]),
    tool("notebook_kill_kernel", WRITES, "Ends the notebook's kernel. Its definitions are lost.", &[ID, NAME]),
    tool("notebook_restart_kernel", WRITES, "Starts a fresh kernel. All definitions are lost.", &[ID, NAME]),
    tool("notebook_get_cell_output", READS, "A cell's outputs and messages. A large one is replaced by an artifact_id.",
        &[CELL, MAX_BYTES, ID, NAME]),
    tool("notebook_read_artifact", READS, "A page of a large output. The id goes stale when its cell is edited or rerun.",
        &[required("artifact_id", Kind::Text, ""), optional("offset", Kind::Count, "In bytes"),
            optional("limit", Kind::Count, "Default 65536, at most 1048576"), ID, NAME]),
    tool("notebook_save", WRITES, "Writes the notebook to its .ipynb file, if the person allows that.", &[ID, NAME]),
];
