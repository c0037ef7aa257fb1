//! Wellspring as its users meet it: real processes, real HTTP, the real SDK and embedded DynamoDB.

mod openapi;
