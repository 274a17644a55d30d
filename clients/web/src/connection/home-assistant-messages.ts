// Generated from wallcade.home_assistant.messages by `make types`. Do not edit.

export type BrokerStatus = "connected" | "connecting" | "off";

export interface HomeAssistantState {
  broker: BrokerStatus;
}
