//! Settles who is in a scene: ids, parents, and the entities that prefabs bring.

use std::collections::{HashMap, HashSet};

use dc_formats::scene::Id;

use super::entity;
use super::fields::Fields;
use super::import::{Import, Wanted};
use super::values::FromNode;
use super::yaml::{Body, Node, brief};
use crate::Result;

const MAX_ENTITIES: usize = 65_536;
const MAX_PREFAB_DEPTH: usize = 16;

/// An entity whose components are still text.
pub struct Member<'a> {
    pub id: Id,
    /// A map of its components, laid over its prefab's.
    pub components: Node<'a>,
    pub parent: Option<usize>,
    /// The innermost of those that its components come from.
    scope: usize,
}

/// The entities of one file, as one use of that file brings them. A reference means one in the file that holds it.
#[derive(Default)]
struct Scope<'a> {
    file: usize,
    outer: Option<usize>,
    by_id: HashMap<Id, usize>,
    /// By name and by tag: nothing where several share it.
    by_word: HashMap<&'a str, Option<usize>>,
}

/// A file's list of entities.
#[derive(Clone, Copy)]
pub struct Roster<'a> {
    pub entities: Node<'a>,
    pub is_prefab: bool,
    pub root: Option<Node<'a>>,
}

impl<'a> Roster<'a> {
    /// Reads a `.chprefab`, and gives its name too.
    pub fn of_prefab(import: &'a Import<'a>, document: Node<'a>) -> Result<(Self, &'a str)> {
        let lacking = || import.error(document, "this is no prefab, or it is cut short: it has no `Entities`");
        let entities = document.get("Entities").filter(|node| !node.is_blank()).ok_or_else(lacking)?;
        Fields::read(import, document, |fields| {
            fields.take("Entities");
            let root = fields.take("RootEntity").filter(|node| !node.is_blank());
            Ok((Self { entities, is_prefab: true, root }, fields.get("Prefab")?.unwrap_or_default()))
        })
    }
}

pub struct Cast<'a> {
    import: &'a Import<'a>,
    pub members: Vec<Member<'a>>,
    scopes: Vec<Scope<'a>>,
    /// How many times each id has been asked for.
    uses: HashMap<Id, u64>,
}

/// An entity as its file declares it.
struct Declared<'a> {
    id: Id,
    outline: entity::Outline<'a>,
}

fn id_of(word: &str) -> Id {
    word.parse().map_or_else(|_| Id::named(word), Id)
}

/// `id` at its first use, and afterwards one that depends only on how often it has been used.
fn fresh(uses: &mut HashMap<Id, u64>, id: Id) -> Id {
    let count = uses.entry(id).and_modify(|count| *count += 1).or_default();
    if *count == 0 { id } else { Id(*count).within(id) }
}

impl<'a> Cast<'a> {
    pub fn gather(import: &'a Import<'a>, roster: Roster<'a>) -> Result<Self> {
        let mut cast = Self { import, members: Vec::new(), scopes: Vec::new(), uses: HashMap::new() };
        cast.add(roster, None)?;
        Ok(cast)
    }

    fn declare(&self, entities: Node<'a>) -> Result<Vec<Declared<'a>>> {
        let (import, mut uses) = (self.import, HashMap::new());
        let nodes = Vec::<Node>::from_node(import, entities)?;
        if self.members.len() + nodes.len() > MAX_ENTITIES {
            return Err(import.error(entities, format!("the scene has more than {MAX_ENTITIES} entities; split it")));
        }
        let declare = |node| {
            let outline = entity::outline(import, node)?;
            let Some(word) = outline.id else {
                let label = outline.words().next().unwrap_or_default();
                return Ok(Declared { id: fresh(&mut uses, Id::named(label).within(Id(0))), outline });
            };
            let id = fresh(&mut uses, id_of(word));
            if id != id_of(word) {
                let again = || format!("another entity has the id `{}`", brief(word));
                if !entity::is_number(word) {
                    return Err(import.error(node, format!("{}; rename one", again())));
                }
                import.warn(node, || format!("{}, so this one gets a fresh id", again()));
            }
            Ok(Declared { id, outline })
        };
        nodes.into_iter().map(declare).collect()
    }

    /// Adds a file's entities. If it is a prefab that is being placed, its root goes into the member `instance`.
    fn add(&mut self, roster: Roster<'a>, instance: Option<usize>) -> Result<()> {
        let declared = self.declare(roster.entities)?;
        let outer = instance.map(|member| self.members[member].scope);
        let mut scope = Scope { file: roster.entities.place.file, outer, ..Scope::default() };
        for (index, Declared { id, outline }) in declared.iter().enumerate() {
            scope.by_id.insert(*id, index);
            for word in outline.words() {
                let only = scope.by_word.entry(word).or_insert(Some(index));
                *only = only.filter(|&other| other == index);
            }
        }
        let named_root = roster.root.map(|node| self.look_up(&scope, node)).transpose()?.flatten();
        let root = roster.is_prefab.then(|| named_root.unwrap_or(0));
        let mut places = Vec::new();
        for (index, declared) in declared.iter().enumerate() {
            places.push(self.admit(declared, instance, root == Some(index)));
        }
        for index in scope.by_id.values_mut().chain(scope.by_word.values_mut().flatten()) {
            *index = places[*index];
        }
        self.adopt(&scope, &declared, &places, root.map(|root| places[root]))?;
        self.scopes.push(scope);
        for (declared, &member) in declared.iter().zip(&places) {
            declared.outline.prefab.map_or(Ok(()), |path| self.place_prefab(path, member))?;
        }
        Ok(())
    }

    fn admit(&mut self, declared: &Declared<'a>, instance: Option<usize>, is_root: bool) -> usize {
        let (components, scope) = (declared.outline.components, self.scopes.len());
        if let Some(index) = instance.filter(|_| is_root) {
            let member = &mut self.members[index];
            (member.components, member.scope) = (overlay(self.import, components, member.components), scope);
            return index;
        }
        let id = instance.map_or(declared.id, |instance| declared.id.within(self.members[instance].id));
        self.members.push(Member { id: fresh(&mut self.uses, id), components, parent: None, scope });
        self.members.len() - 1
    }

    /// Sets parents. An entity's own word for its parent counts for more than another's list of children.
    fn adopt(&mut self, scope: &Scope, declared: &[Declared<'a>], places: &[usize], root: Option<usize>) -> Result<()> {
        let mut parents = HashMap::new();
        for (Declared { outline, .. }, &member) in declared.iter().zip(places) {
            for &child in &outline.children {
                if let Some(child) = self.look_up(scope, child)? {
                    parents.entry(child).or_insert(member);
                }
            }
            if let Some(parent) = outline.parent.filter(|_| Some(member) != root) {
                parents.extend(self.look_up(scope, parent)?.map(|parent| (member, parent)));
            }
        }
        for &member in places.iter().filter(|&&member| Some(member) != root) {
            self.members[member].parent = parents.get(&member).copied().or(root);
        }
        Ok(())
    }

    fn place_prefab(&mut self, path: Node<'a>, member: usize) -> Result<()> {
        let import = self.import;
        let Some(source) = import.find(path, Wanted::PREFAB)? else { return Ok(()) };
        if source.extension() == "dcprefab" {
            return Err(import.error(path, "a prefab is placed from its source; name the .chprefab file"));
        }
        let document = import.open(&source)?;
        if self.scopes_of(member).any(|scope| scope.file == document.place.file) {
            return Err(import.error(path, format!("{} would contain itself", source.name())));
        }
        if self.scopes_of(member).count() > MAX_PREFAB_DEPTH {
            return Err(import.error(path, format!("prefabs are nested more than {MAX_PREFAB_DEPTH} deep")));
        }
        self.add(Roster::of_prefab(import, document)?.0, Some(member))
    }

    fn scopes_of(&self, member: usize) -> impl Iterator<Item = &Scope<'a>> {
        let innermost = &self.scopes[self.members[member].scope];
        std::iter::successors(Some(innermost), |scope| scope.outer.map(|outer| &self.scopes[outer]))
    }

    fn look_up(&self, scope: &Scope, reference: Node<'a>) -> Result<Option<usize>> {
        let word = <&str>::from_node(self.import, reference)?.trim();
        let fault = match (scope.by_id.get(&id_of(word)), scope.by_word.get(word)) {
            _ if matches!(word, "" | "0") => return Ok(None),
            (Some(&index), _) | (None, Some(&Some(index))) => return Ok(Some(index)),
            (None, Some(None)) => "several entities have that name or tag; use the word after the `Entity:` of one",
            (None, None) => "no entity in this file has that id, name or tag",
        };
        Err(self.import.error(reference, format!("`{}` is `{}`, but {fault}", brief(reference.key), brief(word))))
    }

    /// The entity that one of a member's values refers to.
    pub fn resolve(&self, member: usize, reference: Node<'a>) -> Result<Option<Id>> {
        let scope = self.scopes_of(member).find(|scope| scope.file == reference.place.file);
        let found = self.look_up(scope.expect("a member's values come from its scopes"), reference)?;
        Ok(found.map(|index| self.members[index].id))
    }

    /// The members in the order of their files, except that each parent is brought before its children.
    pub fn order(&self) -> Result<Vec<usize>> {
        let (mut order, mut is_placed) = (Vec::new(), vec![false; self.members.len()]);
        for start in 0..self.members.len() {
            let (first, mut next) = (order.len(), Some(start));
            while let Some(member) = next.filter(|&member| !is_placed[member]) {
                is_placed[member] = true;
                order.push(member);
                next = self.members[member].parent;
            }
            if let Some(member) = next.filter(|member| order[first..].contains(member)) {
                let message = "this entity is its own ancestor; check each `Parent` above it";
                return Err(self.import.error(self.members[member].components, message));
            }
            order[first..].reverse();
        }
        Ok(order)
    }
}

/// Maps are merged key by key, with the keys of `top` last. Any other value replaces the one below it.
fn overlay<'a>(import: &Import<'a>, base: Node<'a>, top: Node<'a>) -> Node<'a> {
    let (Body::Map(below), Body::Map(above)) = (base.body, top.body) else { return top };
    let overridden: HashSet<_> = above.iter().map(Node::folded_key).collect();
    let (hidden, mut merged): (Vec<Node>, Vec<Node>) = below.iter().partition(|n| overridden.contains(&n.folded_key()));
    let hidden: HashMap<_, _> = hidden.into_iter().map(|entry| (entry.folded_key(), entry)).collect();
    let lay = |&entry: &Node<'a>| hidden.get(&entry.folded_key()).map_or(entry, |&base| overlay(import, base, entry));
    merged.extend(above.iter().map(lay));
    top.with(import.map(&merged))
}
