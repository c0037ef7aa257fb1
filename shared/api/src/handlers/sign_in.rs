//! The four ways in: as a new guest, or with a session token, a recovery code or an ID token.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wellspring_store::{Account, Actor, Decision, Intent, Item, PlayerId, StoreError, Unit};

use crate::auth::{
    ACCESS_TOKEN_SECONDS, Bearer, Identity, RecoveryCode, SessionToken, account_token,
};
use crate::rejection::Rejection;
use crate::route::Handler;
use crate::{ApiError, Call, json};

/// Sign-in has a limit of its own, so that it works even when the rules cannot be read.
const SESSIONS_PER_MINUTE: u32 = 60;

/// Gets an access token. With none of its members, this makes a new guest.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("not" = { "type": "object", "anyOf": [
    both("sessionToken", "recoveryCode"), both("sessionToken", "idToken"), both("recoveryCode", "idToken"),
] }))]
pub struct SignIn {
    /// From an earlier sign-in.
    #[serde(default, deserialize_with = "json::optional_text")]
    session_token: Option<String>,
    /// In any letter case, with or without its hyphens.
    #[serde(default, deserialize_with = "json::optional_text")]
    recovery_code: Option<String>,
    /// From one of the outside issuers that the deployment is set up with.
    #[serde(default, deserialize_with = "json::optional_text")]
    id_token: Option<String>,
}

/// The schema of a body that has two credentials.
fn both(first: &str, second: &str) -> serde_json::Value {
    let given = serde_json::json!({ "type": "string", "minLength": 1 });
    serde_json::json!({ "required": [first, second], "properties": { first: given, second: given } })
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignedIn {
    player_id: String,
    access_token: String,
    /// Seconds until the access token expires.
    expires_in: u64,
    /// Keep this on the device. It does not expire.
    session_token: String,
    /// The player's id as a UUID. Give it to the App Store before a purchase.
    app_account_token: String,
}

impl Handler for SignIn {
    const PATH: &'static str = "/v1/sign-in";
    const NEEDS_TOKEN: bool = false;
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = SignedIn;

    async fn handle(self, call: &mut Call<'_>) -> Result<SignedIn, Rejection> {
        let (session, account) = match (self.session_token, self.recovery_code, self.id_token) {
            (None, None, None) => new_guest(call).await?,
            (Some(token), None, None) => resume(call, &token).await?,
            (None, Some(code), None) => recover(call, &code).await?,
            (None, None, Some(token)) => exchange(call, &token).await?,
            (session_token, ..) => {
                let field = if session_token.is_some() { "sessionToken" } else { "recoveryCode" };
                return Err(ApiError::malformed(
                    field,
                    "send only one of sessionToken, recoveryCode and idToken",
                )
                .into());
            }
        };
        call.signed_in_as(session.player);
        Ok(SignedIn::new(call, &session, &account)?)
    }
}

impl SignedIn {
    pub(super) fn new(
        call: &Call<'_>,
        session: &SessionToken,
        account: &Account,
    ) -> Result<Self, ApiError> {
        let bearer = Bearer { player: session.player, epoch: account.epoch() };
        Ok(Self {
            player_id: session.player.to_string(),
            access_token: call.app.tokens.issue_to(bearer, call.clock)?,
            expires_in: ACCESS_TOKEN_SECONDS,
            session_token: session.reveal(),
            app_account_token: account_token::of(session.player),
        })
    }
}

/// A session, and its account as it was while the session was open.
type Opened = (SessionToken, Account);

pub(super) async fn identify<'a>(call: &Call<'a>, token: &str) -> Result<Identity<'a>, ApiError> {
    let issuer = call.app.issuer.as_ref();
    let issuer = issuer.ok_or(ApiError::IdTokenInvalid("this deployment has no outside issuer"))?;
    issuer.verify(token, call.clock).await
}

async fn new_guest(call: &mut Call<'_>) -> Result<Opened, ApiError> {
    let opened = open_session(call, PlayerId::random(), |_| true).await?;
    opened.ok_or_else(|| ApiError::Internal("a new guest was refused".into()))
}

async fn resume(call: &mut Call<'_>, token: &str) -> Result<Opened, ApiError> {
    let session = SessionToken::parse(token).ok_or(ApiError::SessionUnknown)?;
    let account: Item<Account> = call.app.store.load(&session.player, &mut call.budget).await?;
    session.check_open(&account.document)?;
    call.signed_in_as(session.player);
    account.header().status().require_active()?;
    Ok((session, account.document))
}

async fn recover(call: &mut Call<'_>, code: &str) -> Result<Opened, ApiError> {
    let code = RecoveryCode::parse(code).ok_or(ApiError::RecoveryCodeUnknown)?;
    let admits = |account: &Account| account.recovery_code == Some(code.digest());
    // A commit looks at the status first, and only the holder of the code may learn that.
    let account: Item<Account> = call.app.store.load(&code.player, &mut call.budget).await?;
    if !admits(&account.document) {
        return Err(ApiError::RecoveryCodeUnknown);
    }
    open_session(call, code.player, admits).await?.ok_or(ApiError::RecoveryCodeUnknown)
}

async fn exchange(call: &mut Call<'_>, token: &str) -> Result<Opened, ApiError> {
    let Identity { issuer, subject } = identify(call, token).await?;
    loop {
        let owner = call.app.store.owner_of_identity(issuer, &subject, &mut call.budget).await?;
        match open_session(call, owner.player, |account| owner.still_holds(account)).await {
            // It was linked, unlinked or deleted just now.
            Ok(None) | Err(ApiError::Store(StoreError::Deleted)) => {}
            Ok(Some(opened)) => return Ok(opened),
            Err(error) => return Err(error),
        }
    }
}

/// `None` unless the account `admits` it.
///
/// Each arrival opens a session of its own, whatever its `Idempotency-Key`. A replay would have to
/// repeat a token that is stored only as a hash, and would hand it to anyone who guessed the key.
async fn open_session(
    call: &mut Call<'_>,
    player: PlayerId,
    admits: impl Fn(&Account) -> bool,
) -> Result<Option<Opened>, ApiError> {
    let session = SessionToken::random(player);
    let intent = Intent::once(Actor::Player { writes_per_minute: SESSIONS_PER_MINUTE }, call.clock);
    let open = |item: &mut Item<Account>, _| {
        if !admits(&item.document) {
            return Err(());
        }
        item.document.add_session(session.digest());
        Ok(Decision::Write(()))
    };
    let concluded = call.app.store.commit(&player, &intent, &mut call.budget, open).await?;
    // Not the latest that is known: others may have been signed out since, and this session too.
    Ok(concluded.change.map(|change| (session, change.after.document)))
}
