//! Which families are valid C++, and have bodies that can be written.

use crate::{
    family::{Class, ClassId, Dispatch, Family, Field, Key, Kind, Method},
    object::Object,
};

/// Bounds the bases and members of a class, which would otherwise multiply.
const MAX_PARTS: usize = 32;

fn is_distinct<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().all(|(index, item)| !items[..index].contains(item))
}

impl Family {
    /// Whether every class [is valid](Self::is_valid_class).
    pub fn is_valid(&self) -> bool {
        self.ids().all(|class| self.is_valid_class(class))
    }

    /// Whether both languages should accept the class, given that they accept the earlier ones.
    pub fn is_valid_class(&self, id: ClassId) -> bool {
        let class = &self[id];
        if class.parts().any(|part| part >= id) || self.all_parts(id).len() > MAX_PARTS {
            return false;
        }
        let object = Object::new(self, id);
        // No member initializer can name a class that is both a direct and another virtual base.
        let can_initialize = |base: ClassId| {
            self[base].kind != Kind::Pod || object.virtual_bases().all(|other| other != base)
        };
        is_distinct(&class.bases.iter().map(|base| base.class).collect::<Vec<_>>())
            && is_distinct(&class.methods.iter().map(|method| method.key).collect::<Vec<_>>())
            && class.bases.iter().all(|base| base.is_virtual || can_initialize(base.class))
            && (class.kind != Kind::Pod || self.is_plain(class))
            && class.fields.iter().all(|&field| self.is_valid_field(field))
            && class.methods.iter().all(|method| self.is_valid_method(&object, method))
            && object.ambiguous_keys().next().is_none()
    }

    fn is_plain(&self, class: &Class) -> bool {
        class.bases.is_empty()
            && class.methods.is_empty()
            && class.parts().all(|part| self[part].kind == Kind::Pod)
            && (class.align.is_none() || !class.fields.is_empty())
    }

    fn is_valid_field(&self, field: Field) -> bool {
        match field {
            Field::Value(_) => true,
            // An empty struct has no size in Rust.
            Field::Object(class) if self[class].kind == Kind::Pod => !self[class].fields.is_empty(),
            Field::Object(class) => !Object::new(self, class).is_abstract(),
        }
    }

    fn is_valid_method(&self, object: &Object<'_>, method: &Method) -> bool {
        (method.dispatch != Dispatch::Static || object.inherited().all(|it| it.key != method.key))
            && method.calls_base.is_none_or(|base| self.can_call_base(object, method, base))
            && method.pointee.is_some() == method.key.has_pointee()
            && method.pointee.is_none_or(|pointee| self.can_return(object, method.key, pointee))
    }

    /// Whether a method of `object` can call the body in the direct base at `position`.
    pub fn can_call_base(&self, object: &Object<'_>, method: &Method, position: usize) -> bool {
        let Some(base) = self[object.subobjects[0].class].bases.get(position) else { return false };
        let theirs = self[base.class].find(method.key);
        method.key != Key::Destructor
            && method.dispatch == Dispatch::Virtual
            && object.has_one(base.class)
            && theirs.is_some_and(|theirs| theirs.dispatch == Dispatch::Virtual)
    }

    /// Whether a method of `object` can have this pointee. It returns `this` if that converts, and
    /// otherwise another object, which has to be one that can be made.
    pub fn can_return(&self, object: &Object<'_>, key: Key, pointee: ClassId) -> bool {
        if pointee > object.subobjects[0].class {
            return false;
        }
        let result = Object::new(self, pointee);
        let overridden = object.inherited().filter(|method| method.key == key);
        overridden.filter_map(|method| method.pointee).all(|theirs| result.has_one(theirs))
            && (object.has_one(pointee) || self[pointee].kind != Kind::Pod && !result.is_abstract())
    }
}
