openapi: 3.1.0
info:
  title: SMS
  version: "1.0"
  description: Sends text messages and notifications to phones.
paths:
  /texts:
    post:
      operationId: sendText
      summary: Send a text message to a phone number
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/TextMessage"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/MessageStatus"}}}
components:
  schemas:
    TextMessage:
      properties: {recipient: {type: string}, phoneNumber: {type: string}, body: {type: string}}
    MessageStatus:
      properties: {messageId: {type: string}, state: {type: string}}
