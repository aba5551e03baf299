//! What a class's special members do, which decides how it is passed, built and destroyed.

use super::{
    Ast, fields, is_accessible, is_deleted, names::declaration, objects_in, template_of, type_of,
};
use clang::{Entity, EntityKind, TypeKind};

#[derive(Clone, Copy)]
pub struct Traits {
    pub trivial_destructor: bool,
    /// It has a copy constructor, and that is trivial.
    pub trivial_copy: bool,
    /// It can be copied or moved, and every way to do that is trivial.
    pub trivial_value: bool,
}

impl Traits {
    fn and(self, other: Self) -> Self {
        Self {
            trivial_destructor: self.trivial_destructor && other.trivial_destructor,
            trivial_copy: self.trivial_copy && other.trivial_copy,
            trivial_value: self.trivial_value && other.trivial_value,
        }
    }

    /// Whether it crosses a call as a C struct does.
    pub fn is_trivial(self) -> bool {
        self.trivial_destructor && self.trivial_value
    }
}

impl<'tu> Ast<'tu> {
    pub fn traits(&self, class: Entity<'tu>) -> Traits {
        if let Some(known) = self.traits.borrow().get(&class) {
            return *known;
        }
        let traits = self.work_out_traits(class);
        self.traits.borrow_mut().insert(class, traits);
        traits
    }

    /// Reads the declarations where that is enough, because a probe takes another parse.
    fn work_out_traits(&self, class: Entity<'tu>) -> Traits {
        let declared = self.declared(class);
        let of_kind = |kind| declared.iter().filter(move |member| member.get_kind() == kind);
        let members = fields(class).into_iter().filter_map(|field| objects_in(type_of(field)));
        let mut traits = declared_traits(&declared);
        let has_hidden_parts = template_of(class).is_some()
            && (of_kind(EntityKind::BaseSpecifier).count() > 0
                || of_kind(EntityKind::Destructor).count() > 1);
        let bases = if has_hidden_parts { None } else { self.bases(class) };
        let mut parts = members.chain(bases.into_iter().flatten().map(|base| base.class));
        let is_settled =
            |it: Traits| !it.trivial_destructor && !it.trivial_copy && !it.trivial_value;
        while let Some(part) = parts.next().filter(|_| !is_settled(traits)) {
            traits = traits.and(self.traits(part));
        }
        if has_hidden_parts && !is_settled(traits) {
            let answers = self.instance(class).map(|instance| &instance.traits);
            let holds = |name: &str| answers.is_some_and(|all| all.get(name) == Some(&true));
            traits = Traits {
                trivial_destructor: holds("trivial_destructor"),
                trivial_copy: holds("trivial_copy"),
                trivial_value: holds("trivial_value"),
            };
        }
        traits
    }

    /// Whether `[[clang::trivial_abi]]`, on it or on its parts, has it cross a call as a C struct does.
    pub fn has_trivial_abi(&self, class: Entity<'tu>) -> bool {
        let is_marked = |it: Entity<'_>| {
            let text = if it.has_attributes() { declaration(it) } else { String::new() };
            ["::trivial_abi", "(trivial_abi)"].iter().any(|spelling| text.contains(spelling))
        };
        if is_marked(class) {
            return true;
        }
        if !declared_traits(&self.declared(class)).is_trivial() {
            return false;
        }
        let members = fields(class).into_iter().filter_map(|field| objects_in(type_of(field)));
        let bases = std::iter::once(class).filter_map(|it| self.bases(it)).flatten();
        let parts = members.chain(bases.map(|base| base.class));
        let mut deciding = parts.filter(|part| !self.traits(*part).is_trivial()).peekable();
        deciding.peek().is_some() && deciding.all(|part| self.has_trivial_abi(part))
    }

    pub fn has_trivial_fields(&self, class: Entity<'tu>) -> bool {
        let mut objects = fields(class).into_iter().filter_map(|field| objects_in(type_of(field)));
        objects.all(|member| self.traits(member).trivial_destructor)
    }

    pub fn declares_constructors(&self, class: Entity<'tu>) -> bool {
        self.declared(class).iter().any(|member| {
            [Some(member.get_kind()), member.get_template_kind()]
                .contains(&Some(EntityKind::Constructor))
        })
    }

    /// The class's fields as its body or its template's declares them.
    fn declared_fields(&self, class: Entity<'tu>) -> Vec<Entity<'tu>> {
        let declared = self.declared(class);
        declared.iter().copied().filter(|it| it.get_kind() == EntityKind::FieldDecl).collect()
    }

    /// Whether a constructor that the compiler writes does nothing to the fields.
    pub fn leaves_fields_alone(&self, class: Entity<'tu>) -> bool {
        let mut objects = fields(class).into_iter().filter_map(|field| objects_in(type_of(field)));
        !self.declared_fields(class).into_iter().any(has_initialiser)
            && objects.all(|member| self.has_trivial_default(member))
    }

    fn default_constructor(&self, class: Entity<'tu>) -> Option<Entity<'tu>> {
        self.declared(class).iter().copied().find(Entity::is_default_constructor)
    }

    pub fn has_trivial_default(&self, class: Entity<'tu>) -> bool {
        let is_generated = match self.default_constructor(class) {
            Some(constructor) => constructor.is_defaulted(),
            None => !self.declares_constructors(class),
        };
        is_generated
            && !adds_vptr(&self.declared(class))
            && self.leaves_fields_alone(class)
            && self
                .bases(class)
                .is_some_and(|all| all.iter().all(|it| self.has_trivial_default(it.class)))
    }

    /// Whether the compiler can write the default constructor. In doubt it cannot.
    pub fn can_generate_default(&self, class: Entity<'tu>) -> bool {
        let has_default = |part: Entity<'tu>| match self.default_constructor(part) {
            Some(constructor) => is_accessible(constructor) && !is_deleted(constructor),
            None => !self.declares_constructors(part) && self.can_generate_default(part),
        };
        let initialised = self.declared_fields(class).into_iter().filter(|it| has_initialiser(*it));
        let initialised: Vec<_> = initialised.map(|field| field.get_name()).collect();
        let can_start = |field: Entity<'tu>| {
            let ty = type_of(field).get_canonical_type();
            let is_fixed = ty.is_const_qualified()
                || matches!(ty.get_kind(), TypeKind::LValueReference | TypeKind::RValueReference);
            initialised.contains(&field.get_name())
                || (!is_fixed && objects_in(ty).is_none_or(has_default))
        };
        fields(class).into_iter().all(can_start)
            && self.bases(class).is_some_and(|all| all.iter().all(|base| has_default(base.class)))
    }
}

pub fn has_initialiser(field: Entity<'_>) -> bool {
    field.get_children().iter().any(Entity::is_expression)
        && declaration(field).contains(['=', '{'])
}

fn adds_vptr(declared: &[Entity<'_>]) -> bool {
    declared.iter().any(|it| it.is_virtual_method() || it.is_virtual_base())
}

/// What the declarations alone allow, whatever the bases and fields are.
fn declared_traits(declared: &[Entity<'_>]) -> Traits {
    let is_provided = |member: &Entity<'_>| !member.is_defaulted() && !is_deleted(*member);
    let copies: Vec<_> = declared.iter().filter(|it| it.is_copy_constructor()).collect();
    let moves: Vec<_> = declared.iter().filter(|it| it.is_move_constructor()).collect();
    let assigns_by_move = declared.iter().any(|member| {
        let takes_rvalue = |it: &Entity<'_>| type_of(*it).get_kind() == TypeKind::RValueReference;
        member.get_kind() == EntityKind::Method
            && member.get_name().is_some_and(|name| name == "operator=")
            && super::parameters(*member).iter().any(takes_rvalue)
    });
    let can_copy = match copies.is_empty() {
        true => moves.is_empty() && !assigns_by_move,
        false => copies.iter().any(|it| !is_deleted(**it)),
    };
    let can_move = moves.iter().any(|it| !is_deleted(**it));
    let mut destructors = declared.iter().filter(|it| it.get_kind() == EntityKind::Destructor);
    let trivial_copy = !adds_vptr(declared) && !copies.iter().copied().any(is_provided);
    Traits {
        trivial_destructor: !destructors.any(|it| is_provided(it) || it.is_virtual_method()),
        trivial_copy: trivial_copy && can_copy,
        trivial_value: trivial_copy
            && !moves.iter().copied().any(is_provided)
            && (can_copy || can_move),
    }
}
