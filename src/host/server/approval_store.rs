//! The pages of a server's approvals, as records of the app's store.
//!
//! The newest page has the record's own key. A sealed one adds its id, which is its digest.

use crate::host::interop::digest::digest;
use crate::host::rules::approvals::{ApprovalEdit, ApprovalPage};
use crate::host::storage::StoredRecord;
use crate::js::{JsValue, Payload, Result, object};

pub async fn read_page(record: &StoredRecord) -> Result<ApprovalPage> {
    Ok(from_json(&record.get().await?.unwrap_or_default()))
}

/// The sealed pages from `id` back to just after `known`, newest first. It stops at one that is lost or damaged.
pub async fn read_sealed(
    newest: &StoredRecord,
    mut id: Option<String>,
    known: Option<String>,
) -> Result<Vec<(String, ApprovalPage)>> {
    let mut pages = Vec::new();
    while let Some(wanted) = id.filter(|id| Some(id) != known.as_ref()) {
        let page = read_page(&newest.beside(&wanted)).await?;
        if digest(&to_json(&page))? != wanted {
            break;
        }
        id = page.earlier.clone();
        pages.push((wanted, page));
    }
    Ok(pages)
}

pub async fn write(newest: &StoredRecord, edit: &ApprovalEdit) -> Result<()> {
    let _lock = newest.lock().await?;
    let mut page = match read_page(newest).await {
        // A record that cannot be read can still be deleted.
        Err(_) if matches!(edit, ApprovalEdit::ForgetAll) => ApprovalPage::default(),
        page => page?,
    };
    let earlier = page.earlier.clone();
    page.apply(edit);
    if page.is_full() {
        let json = to_json(&page);
        let id = digest(&json)?;
        newest.beside(&id).set(json).await?;
        page = ApprovalPage::default();
        page.earlier = Some(id);
    }
    if page.entries.len() > 0 || page.earlier.is_some() {
        return newest.set(to_json(&page)).await;
    }
    newest.delete().await?;
    for (id, _) in read_sealed(newest, earlier, None).await? {
        newest.beside(&id).delete().await?;
    }
    Ok(())
}

fn from_json(json: &Payload) -> ApprovalPage {
    let page = ApprovalPage {
        earlier: json.get("earlier").as_string(),
        ..ApprovalPage::default()
    };
    let tools = json.get("tools");
    for tool in tools.keys() {
        page.put(&String::from(&tool), tools.get_key(&tool).as_string());
    }
    page
}

fn to_json(page: &ApprovalPage) -> Payload {
    let tools = Payload::object();
    for entry in page.entries.values() {
        let digest = entry.digest.as_deref().map_or(JsValue::NULL, JsValue::from);
        tools.set_key(&JsValue::from(&entry.tool), &digest);
    }
    object! { "tools" => tools, "earlier" => page.earlier }
}
