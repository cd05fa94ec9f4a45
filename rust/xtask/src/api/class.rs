//! A class as the engine's documentation XML describes it.

use anyhow::Result;
use roxmltree::{Document, Node};

pub struct Class {
    pub name: String,
    pub base: String,
    /// The first paragraph of the help. All help is BBCode.
    pub summary: String,
    pub help: String,
    pub members: Vec<Member>,
}

pub struct Member {
    pub kind: Kind,
    pub name: String,
    /// As GDScript would declare it.
    pub signature: String,
    /// A property's setter and getter, which scripts may also call.
    pub accessors: Vec<String>,
    pub help: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Property,
    Method,
    Signal,
    Constant,
}

impl Class {
    pub fn parse(xml: &str) -> Result<Self> {
        let document = Document::parse(xml)?;
        let class = document.root_element();
        Ok(Self {
            name: attribute(class, "name"),
            base: attribute(class, "inherits"),
            summary: child_text(class, "brief_description"),
            help: child_text(class, "description"),
            members: class.descendants().filter_map(Member::parse).collect(),
        })
    }

    /// Copies the help from this class's twin in the list.
    pub fn take_help(&mut self, documented: &[Self]) {
        let Some(twin) = documented.iter().find(|twin| twin.name == self.name) else { return };
        self.summary.clone_from(&twin.summary);
        self.help.clone_from(&twin.help);
        for member in &mut self.members {
            if let Some(found) =
                twin.members.iter().find(|found| (found.kind, &found.name) == (member.kind, &member.name))
            {
                member.help.clone_from(&found.help);
            }
        }
    }

    /// Adds the defaults that the XML lacks, from lines such as `QuadTree.maximum_depth = 8`.
    pub fn take_defaults(&mut self, lines: &str) {
        for member in self.members.iter_mut().filter(|member| !member.signature.contains(" = ")) {
            let start = format!("{}.{} = ", self.name, member.name);
            if let Some(default) = lines.lines().find_map(|line| line.strip_prefix(&start)) {
                member.signature += &format!(" = {default}");
            }
        }
    }

    /// One line for each thing that a program may rely on.
    pub fn snapshot(&self) -> Vec<String> {
        let members = self.members.iter().map(|member| {
            let accessors =
                if member.accessors.is_empty() { String::new() } else { format!(" [{}]", member.accessors.join(", ")) };
            format!("{}: {}{accessors}", self.name, member.signature)
        });
        members.chain([format!("{}: extends {}", self.name, self.base)]).collect()
    }

    pub fn undocumented(&self) -> Vec<String> {
        let members = self.members.iter().filter(|member| member.help.is_empty());
        let class = self.summary.is_empty().then(|| self.name.clone());
        members.map(|member| format!("{}.{}", self.name, member.name)).chain(class).collect()
    }
}

impl Member {
    fn parse(node: Node) -> Option<Self> {
        let name = attribute(node, "name");
        let own_text = || node.text().unwrap_or_default().trim().to_owned();
        let (kind, signature, help) = match node.tag_name().name() {
            "member" => (Kind::Property, format!("var {}", declaration(node)), own_text()),
            "method" => (Kind::Method, method_signature(node), child_text(node, "description")),
            "signal" => (Kind::Signal, format!("signal {name}({})", parameters(node)), child_text(node, "description")),
            "constant" => {
                let enumeration = node.attribute("enum").unwrap_or("int");
                (Kind::Constant, format!("const {name}: {enumeration} = {}", attribute(node, "value")), own_text())
            }
            _ => return None,
        };
        let accessors = ["setter", "getter"].map(|role| attribute(node, role)).into_iter().filter(|a| !a.is_empty());
        Some(Self { kind, name, signature, accessors: accessors.collect(), help })
    }
}

fn method_signature(method: Node) -> String {
    let qualifiers = attribute(method, "qualifiers");
    let prefix: String = ["static ", "virtual "].into_iter().filter(|word| qualifiers.contains(word.trim())).collect();
    let result = method.children().find(|child| child.has_tag_name("return")).map_or("void".into(), type_of);
    format!("{prefix}func {}({}) -> {result}", attribute(method, "name"), parameters(method))
}

fn parameters(node: Node) -> String {
    node.children().filter(|child| child.has_tag_name("param")).map(declaration).collect::<Vec<_>>().join(", ")
}

fn declaration(node: Node) -> String {
    let default =
        node.attribute("default").map(|value| format!(" = {}", value.replace("inf", "INF"))).unwrap_or_default();
    format!("{}: {}{default}", attribute(node, "name"), type_of(node))
}

fn type_of(node: Node) -> String {
    let name = node.attribute("enum").or(node.attribute("type")).unwrap_or_default();
    name.strip_suffix("[]").map_or(name.to_owned(), |element| format!("Array[{element}]"))
}

fn attribute(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().to_owned()
}

fn child_text(node: Node, tag: &str) -> String {
    let child = node.children().find(|child| child.has_tag_name(tag));
    child.and_then(|child| child.text()).unwrap_or_default().trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_snapshot_holds_arguments_defaults_and_values() {
        let class = Class::parse(
            r#"<class name="Tree" inherits="RefCounted">
              <method name="near" qualifiers="static"><return type="Cell[]"/>
                <param name="reach" type="float" default="inf"/></method>
              <member name="depth" type="int" setter="set_depth" getter="get_depth" default="8">How deep.</member>
              <constant name="WEST" value="1" enum="Side"/>
            </class>"#,
        )
        .unwrap();
        assert_eq!(
            class.snapshot(),
            [
                "Tree: static func near(reach: float = INF) -> Array[Cell]",
                "Tree: var depth: int = 8 [set_depth, get_depth]",
                "Tree: const WEST: Side = 1",
                "Tree: extends RefCounted",
            ]
        );
        assert_eq!(class.undocumented(), ["Tree.near", "Tree.WEST", "Tree"]);
    }
}
