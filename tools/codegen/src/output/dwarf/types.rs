//! Entries for types and namespaces. LLVM's nodes mirror DWARF's, but for the variants of an enum.

use super::Writer;
use crate::llvm::{Node, NodeId};
use gimli::write::{AttributeValue, UnitEntryId};

fn tag(node: Node) -> gimli::DwTag {
    match node.word("tag:").unwrap_or(node.kind()) {
        "DINamespace" => gimli::DW_TAG_namespace,
        "DIBasicType" => gimli::DW_TAG_base_type,
        "DISubroutineType" => gimli::DW_TAG_subroutine_type,
        "DW_TAG_pointer_type" => gimli::DW_TAG_pointer_type,
        "DW_TAG_array_type" => gimli::DW_TAG_array_type,
        "DW_TAG_structure_type" => gimli::DW_TAG_structure_type,
        "DW_TAG_union_type" => gimli::DW_TAG_union_type,
        "DW_TAG_enumeration_type" => gimli::DW_TAG_enumeration_type,
        "DW_TAG_typedef" => gimli::DW_TAG_typedef,
        _ => gimli::DW_TAG_unspecified_type,
    }
}

fn encoding(name: &str) -> gimli::DwAte {
    match name {
        "DW_ATE_signed" => gimli::DW_ATE_signed,
        "DW_ATE_float" => gimli::DW_ATE_float,
        "DW_ATE_boolean" => gimli::DW_ATE_boolean,
        "DW_ATE_UTF" => gimli::DW_ATE_UTF,
        _ => gimli::DW_ATE_unsigned,
    }
}

/// A discriminant. Debuggers read at most 64 bits of one.
fn constant(node: Node, key: &str, signed: bool) -> Option<AttributeValue> {
    let value = node.number::<i128>(key)?;
    Some(if signed { AttributeValue::Sdata(value as i64) } else { AttributeValue::Udata(value as u64) })
}

impl<'a> Writer<'a> {
    /// The entry of a type or namespace, inside those of its scopes.
    fn entry(&mut self, id: NodeId) -> UnitEntryId {
        let (mut parent, mut new) = (self.dwarf.unit.root(), Vec::new());
        for scope in self.module().scopes(id) {
            match self.entries.get(&(self.unit, scope)) {
                Some(&entry) => {
                    parent = entry;
                    break;
                }
                None if scope == id || self.module().node(scope).kind() != "DISubprogram" => new.push(scope),
                None => {}
            }
        }
        for scope in new.into_iter().rev() {
            parent = self.dwarf.unit.add(parent, tag(self.module().node(scope)));
            self.entries.insert((self.unit, scope), parent);
            self.empty_types.push((self.unit, scope, parent));
        }
        parent
    }

    /// Where a function or static belongs. A method goes in a namespace of its type's name, as GDB expects to find
    /// only declarations in a type.
    pub(super) fn namespace_around(&mut self, id: NodeId) -> UnitEntryId {
        let module = self.module();
        let Some(scope) = module.node(id).reference("scope:") else { return self.dwarf.unit.root() };
        if module.node(scope).kind() == "DINamespace" {
            return self.entry(scope);
        }
        let outer = module.scopes(scope).find(|&scope| module.node(scope).kind() == "DINamespace");
        let outer = outer.map_or(self.dwarf.unit.root(), |outer| self.entry(outer));
        let namespace = self.dwarf.unit.add(outer, gimli::DW_TAG_namespace);
        self.set_text(namespace, gimli::DW_AT_name, module.node(scope).string("name:").as_deref());
        namespace
    }

    pub(super) fn set_type(&mut self, entry: UnitEntryId, ty: Option<NodeId>) {
        if let Some(ty) = ty.map(|ty| self.entry(ty)) {
            self.set(entry, gimli::DW_AT_type, AttributeValue::UnitRef(ty));
        }
    }

    /// A function type's result, then its parameters.
    pub(super) fn signature(&self, ty: NodeId) -> impl Iterator<Item = Option<NodeId>> + use<'a> {
        let module = self.module();
        module.node(ty).reference("types:").into_iter().flat_map(|types| module.node(types).entries())
    }

    pub(super) fn finish_types(&mut self) {
        while let Some((unit, id, entry)) = self.empty_types.pop() {
            self.unit = unit;
            self.fill(id, entry);
        }
    }

    fn fill(&mut self, id: NodeId, entry: UnitEntryId) {
        let (module, node) = (self.module(), self.module().node(id));
        self.set_text(entry, gimli::DW_AT_name, node.string("name:").as_deref());
        self.set_type(entry, node.reference("baseType:"));
        if matches!(node.kind(), "DIBasicType" | "DICompositeType") {
            self.set(entry, gimli::DW_AT_byte_size, AttributeValue::Udata(node.number("size:").unwrap_or(0u64) / 8));
        }
        if let Some(name) = node.word("encoding:") {
            self.set(entry, gimli::DW_AT_encoding, AttributeValue::Encoding(encoding(name)));
        }
        if tag(node) == gimli::DW_TAG_enumeration_type {
            self.set(entry, gimli::DW_AT_enum_class, AttributeValue::FlagPresent);
        }
        for (index, ty) in self.signature(id).enumerate() {
            let holder = if index == 0 { entry } else { self.dwarf.unit.add(entry, gimli::DW_TAG_formal_parameter) };
            self.set_type(holder, ty);
        }
        for element in module.list(node, "elements:").chain(module.list(node, "templateParams:")) {
            self.element(entry, module.node(element));
        }
    }

    fn element(&mut self, parent: UnitEntryId, node: Node) {
        let mut child = |tag, attribute, value: Option<AttributeValue>| {
            let entry = self.dwarf.unit.add(parent, tag);
            self.set_text(entry, gimli::DW_AT_name, node.string("name:").as_deref());
            self.set_type(entry, node.reference("type:"));
            value.into_iter().for_each(|value| self.set(entry, attribute, value));
        };
        match node.word("tag:").unwrap_or(node.kind()) {
            "DISubrange" => child(gimli::DW_TAG_subrange_type, gimli::DW_AT_count, constant(node, "count:", false)),
            "DIEnumerator" => {
                let value = constant(node, "value:", node.word("isUnsigned:").is_none());
                child(gimli::DW_TAG_enumerator, gimli::DW_AT_const_value, value);
            }
            "DITemplateTypeParameter" => child(gimli::DW_TAG_template_type_parameter, gimli::DW_AT_null, None),
            "DW_TAG_member" => _ = self.member(parent, node),
            "DW_TAG_variant_part" => self.variants(parent, node),
            _ => {}
        }
    }

    fn member(&mut self, parent: UnitEntryId, node: Node) -> UnitEntryId {
        let entry = self.dwarf.unit.add(parent, gimli::DW_TAG_member);
        self.set_text(entry, gimli::DW_AT_name, node.string("name:").as_deref());
        self.set_type(entry, node.reference("baseType:"));
        self.set(
            entry,
            gimli::DW_AT_data_member_location,
            AttributeValue::Udata(node.number("offset:").unwrap_or(0u64) / 8),
        );
        entry
    }

    fn variants(&mut self, parent: UnitEntryId, node: Node) {
        let module = self.module();
        let part = self.dwarf.unit.add(parent, gimli::DW_TAG_variant_part);
        let (mut signed, mut bits) = (false, 64);
        if let Some(discriminant) = node.reference("discriminator:").map(|id| module.node(id)) {
            let entry = self.member(part, discriminant);
            self.set(entry, gimli::DW_AT_artificial, AttributeValue::FlagPresent);
            self.set(part, gimli::DW_AT_discr, AttributeValue::UnitRef(entry));
            signed = discriminant
                .reference("baseType:")
                .is_some_and(|ty| module.node(ty).word("encoding:") == Some("DW_ATE_signed"));
            bits = discriminant.number("size:").unwrap_or(bits);
        }
        for member in module.list(node, "elements:").map(|id| module.node(id)) {
            let variant = self.dwarf.unit.add(part, gimli::DW_TAG_variant);
            // The IR writes every number as signed.
            let value = constant(member, "extraData:", signed).map(|value| match value {
                AttributeValue::Udata(value) => AttributeValue::Udata(value & !u64::MAX.unbounded_shl(bits)),
                signed => signed,
            });
            value.into_iter().for_each(|value| self.set(variant, gimli::DW_AT_discr_value, value));
            self.member(variant, member);
        }
    }
}
