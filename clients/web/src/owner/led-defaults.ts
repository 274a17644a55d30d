// Facts about LED protocols that several forms show as defaults or choices.

export const USUAL_PORTS = { wled: 4048, ddp: 4048, artnet: 6454, sacn: 5568, opc: 7890 };
export const RGB_ORDERS = ["RGB", "RBG", "GRB", "GBR", "BRG", "BGR"];
