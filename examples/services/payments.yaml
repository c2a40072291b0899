openapi: 3.1.0
info:
  title: Payments
  version: "2.0"
  description: Takes card payments at checkout, and refunds them.
paths:
  /payments:
    post:
      operationId: chargeCard
      summary: Charge a payment to a customer's card
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/CardPayment"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
  /payments/{paymentId}:
    get:
      operationId: getPayment
      summary: Look up a payment
      parameters:
        - {name: paymentId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Payment"}}}
  /refunds:
    post:
      operationId: createRefund
      summary: Refund a payment in full or in part
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Refund"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
  /refunds/{refundId}:
    get:
      operationId: getRefund
      summary: Look up a refund
      parameters:
        - {name: refundId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Refund"}}}
components:
  schemas:
    CardPayment:
      properties: {amount: {type: number}, currency: {type: string}, cardToken: {type: string}}
    Receipt:
      properties: {paymentId: {type: string}, amount: {type: number}}
    Payment:
      properties: {amount: {type: number}, currency: {type: string}}
    Refund:
      properties: {paymentId: {type: string}, amount: {type: number}, reason: {type: string}}
