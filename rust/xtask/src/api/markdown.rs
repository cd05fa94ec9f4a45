//! The class reference, as Markdown pages.

use super::class::{Class, Kind};

const NOTICE: &str = "<!-- Written by `cargo xtask reference` from the comments in rust/extension. -->";

const SECTIONS: [(Kind, &str); 4] = [
    (Kind::Property, "Properties"),
    (Kind::Method, "Methods"),
    (Kind::Signal, "Signals"),
    (Kind::Constant, "Constants"),
];

/// The tags that name a member, as in `[method split_cell]`.
const MEMBER_TAGS: [&str; 6] = ["constant", "enum", "member", "method", "param", "signal"];

/// Each page's file name and text.
pub fn pages(classes: &[Class]) -> Vec<(String, String)> {
    let mut index = format!("{NOTICE}\n# Class reference\n\nThe editor shows the same text under F1.\n\n");
    index += "| Class | Purpose |\n| --- | --- |\n";
    for Class { name, summary, .. } in classes {
        index += &format!("| [{name}]({name}.md) | {} |\n", cell(summary));
    }
    classes
        .iter()
        .map(|class| (format!("{}.md", class.name), page(class)))
        .chain([("README.md".into(), index)])
        .collect()
}

fn page(class: &Class) -> String {
    let mut page = format!("{NOTICE}\n# {}\n\nExtends `{}`. {}\n", class.name, class.base, from_bbcode(&class.summary));
    if !class.help.is_empty() {
        page += &format!("\n{}\n", from_bbcode(&class.help));
    }
    for (kind, heading) in SECTIONS {
        let mut members = class.members.iter().filter(|member| member.kind == kind).peekable();
        if members.peek().is_some() {
            page += &format!("\n## {heading}\n");
        }
        for member in members {
            page += &format!("\n### {}\n\n`{}`\n\n{}\n", member.name, member.signature, from_bbcode(&member.help));
        }
    }
    page
}

fn cell(bbcode: &str) -> String {
    from_bbcode(bbcode).replace('\n', " ").replace('|', "\\|")
}

fn from_bbcode(bbcode: &str) -> String {
    let mut markdown = String::new();
    let mut rest = bbcode;
    while let Some((before, tag, after)) = next_tag(rest) {
        markdown += before;
        rest = after;
        let (name, argument) = tag.split_once([' ', '=']).unwrap_or((tag, ""));
        match name {
            "code" | "codeblock" | "url" => {
                let inner;
                (inner, rest) = rest.split_once(&format!("[/{name}]")).unwrap_or((rest, ""));
                markdown += &match name {
                    "code" => format!("`{inner}`"),
                    "url" => format!("[{inner}]({argument})"),
                    _ => format!("```{}\n{}\n```", argument.trim_start_matches("lang="), inner.replace("    ", "\t")),
                };
            }
            "br" => markdown += "\n",
            "b" | "/b" => markdown += "**",
            "i" | "/i" => markdown += "*",
            _ => markdown += &format!("`{}`", if MEMBER_TAGS.contains(&name) { argument } else { tag }),
        }
    }
    (markdown + rest).replace("\n• ", "\n- ")
}

fn next_tag(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('[')?;
    let (tag, after) = rest.split_once(']')?;
    Some((before, tag, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_code_are_not_tags() {
        assert_eq!(
            from_bbcode("See [method merge] on a [Node].[br][br][code]ids[i][/code] is [b]it[/b]."),
            "See `merge` on a `Node`.\n\n`ids[i]` is **it**."
        );
        assert_eq!(from_bbcode("[codeblock lang=gdscript]a[0][/codeblock]"), "```gdscript\na[0]\n```");
    }
}
