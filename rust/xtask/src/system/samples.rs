//! Every GDScript and shader sample in the README and the manual runs without complaint, and every task that they
//! tell the reader to type exists. The Rust samples are doc tests of `rust/bench`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;

use super::{run_script, sample_files};
use crate::engine::Engine;
use crate::project::Project;
use crate::report::Outcome;
use crate::{Task, files, workspace};

/// A fenced block of a page.
struct Sample<'a> {
    language: &'a str,
    line: usize,
    code: Vec<&'a str>,
}

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "samples")?;
    project.install_addon(library)?;
    sample_files::write_geotiff(&project.folder.join("mountains.tif"))?;
    sample_files::write_png16(&project.folder.join("island.png"))?;

    let manual = files::list(&workspace::path("docs"))?.into_iter().map(|name| format!("docs/{name}"));
    for page in manual.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]) {
        for sample in samples_in(&files::read(&workspace::path(&page))?) {
            place(&sample, &page, &project.folder).with_context(|| format!("{page}:{}", sample.line))?;
        }
    }
    project.import()?;
    Ok(run_script(&project, "scripts_test.gd")? + run_script(&project, "shaders_test.gd")?)
}

fn samples_in(page: &str) -> Vec<Sample<'_>> {
    let mut samples = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((text, line)) = lines.next() {
        if let Some(language) = text.trim_start().strip_prefix("```") {
            let indent = &text[..text.len() - text.trim_start().len()];
            let code = lines.by_ref().map(|(text, _)| text.strip_prefix(indent).unwrap_or(text));
            samples.push(Sample { language, line, code: code.take_while(|text| *text != "```").collect() });
        }
    }
    samples
}

/// Puts a sample where its test finds it, in a file named after its page and line.
fn place(Sample { language, line, code }: &Sample, page: &str, project: &Path) -> Result<()> {
    let file = project.join("samples").join(format!("{}_{line}", page.replace(['/', '.'], "_")));
    match *language {
        "gdscript" if code.iter().any(|text| text.starts_with("extends ")) => {
            files::write(&file.with_extension("gd"), code.join("\n") + "\n")
        }
        "gdscript" => files::write(
            &file.with_extension("gd"),
            format!("extends Node3D\nfunc _ready() -> void:\n\t{}\n", code.join("\n\t")),
        ),
        "gdshader" => files::write(&file.with_extension("gdshader"), code.join("\n")),
        "sh" => code.iter().filter_map(|text| text.split_once("cargo xtask ")).try_for_each(|(_, arguments)| {
            let words = arguments.split_whitespace().take_while(|word| *word != "#");
            Task::try_parse_from(["xtask"].into_iter().chain(words))?;
            Ok(())
        }),
        "rust" => {
            let doc_tests = files::read(&workspace::path("rust/released/src/manual.rs"))?;
            ensure!(doc_tests.contains(&format!("../{page}\"")), "rust/released/src/manual.rs does not list this page");
            Ok(())
        }
        "text" => Ok(()),
        _ => bail!("no test runs a sample in `{language}`"),
    }
}
