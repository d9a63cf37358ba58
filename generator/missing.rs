//! Says what a function does where the driver lacks it, or has it with an older signature.

use super::error::{unclassified, Result};
use super::{model::Model, rewrite::Signature};

/// How a function reports failure. `src/calls/missing.rs` answers for each kind.
pub fn kind(name: &str, signature: &Signature, model: &Model) -> Result<&'static str> {
    let parameters: Vec<_> = signature.parameters.iter().map(|p| p.name.as_str()).collect();
    let is_pointer = |ty| model.bindings.alias(ty).unwrap_or(ty).starts_with("*mut");
    Ok(match (signature.result.as_deref(), &parameters[..]) {
        (None, _) => "void",
        (Some("cl_int"), _) if name == "clGetPlatformIDs" => "platforms num_platforms",
        (Some("cl_int"), _) if model.tables.adapted.has(name) => "adapted",
        (Some("cl_int"), _) => "status",
        (Some(ty), [.., "errcode_ret"]) if is_pointer(ty) => "object errcode_ret",
        (Some(ty), _) if is_pointer(ty) => "pointer",
        (Some(ty), _) => {
            let remedy =
                "say in generator/missing.rs and src/calls/missing.rs what it answers when missing";
            return Err(unclassified(&format!("{name}, which returns {ty}"), remedy));
        }
    })
}
